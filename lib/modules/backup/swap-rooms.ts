import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Paths } from "@/lib/platform/config/paths";
import { unlessMissing } from "@/lib/platform/errors/system-error";
import { moveFolder } from "@/lib/platform/files/move-folder";
import { syncFolders, writeAtomic } from "@/lib/platform/files/write-atomic";

/** Inside the rooms' folder, which may be a volume of its own that cannot itself be renamed. */
const SWAP_FOLDER = ".restoring";

/** False for what lies in the rooms' folder without being the user's. */
export function isContent(name: string): boolean {
  return ![SWAP_FOLDER, "lost+found", ".DS_Store"].includes(name);
}

export function timeAsName(time: Date): string {
  return time.toISOString().replaceAll(":", "");
}

export function keptFolder(paths: Paths, restoreId: string): string {
  return path.join(paths.state, "replaced", restoreId);
}

/**
 * Exchanges the rooms for a backup's by renames alone, in steps that can be taken back from
 * wherever a crash leaves them. The database's commit decides which way it ends.
 */
export class RoomsSwap {
  private readonly folder: string;
  private readonly idFile: string;
  private readonly incoming: string;
  private readonly outgoing: string;
  /** Exists while the old rooms are all out, so that whatever is in their place is the backup's. */
  private readonly emptiedFile: string;

  constructor(private readonly paths: Paths) {
    this.folder = path.join(paths.rooms, SWAP_FOLDER);
    this.idFile = path.join(this.folder, "id");
    this.incoming = path.join(this.folder, "new");
    this.outgoing = path.join(this.folder, "old");
    this.emptiedFile = path.join(this.folder, "emptied");
  }

  get isUnsettled(): boolean {
    return existsSync(this.folder);
  }

  async begin(restoreId: string, newRooms: string): Promise<void> {
    await mkdir(this.outgoing, { recursive: true });
    await moveFolder(newRooms, this.incoming);
    await writeAtomic(this.idFile, restoreId);
    await syncFolders([this.folder]);

    await moveEntries(this.paths.rooms, this.outgoing);
    await writeFile(this.emptiedFile, "");
    await syncFolders([this.folder]);
    await moveEntries(this.incoming, this.paths.rooms);
  }

  /** Ends any swap under way: forwards if the database holds that same restore, else backwards. */
  async settle(committedId: string | undefined): Promise<void> {
    const restoreId = await unlessMissing(readFile(this.idFile, "utf8"));
    if (restoreId !== undefined) {
      await (restoreId === committedId ? this.keepOldRooms(restoreId) : this.takeBack());
      await rm(this.idFile);
    }
    await rm(this.folder, { recursive: true, force: true });
  }

  private async keepOldRooms(restoreId: string): Promise<void> {
    if (!(await unlessMissing(readdir(this.outgoing)))?.length) return;
    const kept = keptFolder(this.paths, restoreId);
    await mkdir(kept, { recursive: true });
    await moveFolder(this.outgoing, path.join(kept, "rooms"));
  }

  private async takeBack(): Promise<void> {
    if (existsSync(this.emptiedFile)) {
      await moveEntries(this.paths.rooms, this.incoming);
      await rm(this.emptiedFile);
      await syncFolders([this.folder]);
    }
    await moveEntries(this.outgoing, this.paths.rooms);
  }
}

async function moveEntries(from: string, to: string): Promise<void> {
  for (const name of (await readdir(from)).filter(isContent)) {
    await rename(path.join(from, name), path.join(to, name));
  }
  await syncFolders([from, to]);
}
