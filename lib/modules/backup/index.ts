export { finishRestore } from "./finish-restore";
export { type BackupContext, backupHandlers, type WhileClosed } from "./handlers";
export { contentsOf } from "./manifest";
export { backUp, readManifest, restore } from "./offline";
