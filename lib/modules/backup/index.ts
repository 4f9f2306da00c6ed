export { finishRestore } from "./finish-restore";
export { type BackupContext, backupHandlers, type WhileClosed } from "./handlers";
export { contentsOf } from "./manifest";
export { backUp, readManifest, recover, restore } from "./offline";
export { SnapshotService } from "./snapshots";
