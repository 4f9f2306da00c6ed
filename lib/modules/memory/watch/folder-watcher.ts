import fs from "node:fs";
import path from "node:path";
import { isMissing } from "@/lib/platform/errors/system-error";
import { joinPath } from "../key";

interface Watch {
  readonly watcher: fs.FSWatcher;
  /** Of the folder that it is on. Absent once the watch may have ended. */
  identity?: string;
}

/**
 * One system watch to a folder. The usual libraries, and Node's own recursive watch on Linux,
 * take one to a file and list a folder again on each event, which a room of thousands cannot afford.
 */
export class FolderWatcher {
  private readonly watches = new Map<string, Watch>();
  private isClosed = false;

  /** `onChange` gets a path under `root`: the entry's, or its folder's if the system names none. */
  constructor(
    private readonly root: string,
    private readonly onChange: (entry: string) => void,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /**
   * A watch stays for as long as its folder is the same one. On macOS all watches share a stream,
   * which starts again, and loses events, whenever one of them comes or goes.
   */
  add(folder: string): void {
    if (this.isClosed) return;
    const identity = this.identityOf(folder);
    const earlier = this.watches.get(folder);
    if (identity !== undefined && earlier?.identity === identity) return;

    this.watches.delete(folder);
    try {
      this.watches.set(folder, this.open(folder, identity));
    } catch (error) {
      if (!isMissing(error)) this.onFailure(error);
    }
    earlier?.watcher.close();
  }

  has(folder: string): boolean {
    return this.watches.has(folder);
  }

  /** Ends the watches, in a folder and below it, whose folders are gone or no longer wanted. */
  prune(folder: string, isWanted: (folder: string) => boolean): void {
    const prefix = joinPath(folder, "");
    for (const [watched, { watcher }] of this.watches) {
      if (watched !== folder && !watched.startsWith(prefix)) continue;
      if (isWanted(watched) && this.identityOf(watched) !== undefined) continue;
      watcher.close();
      this.watches.delete(watched);
    }
  }

  close(): void {
    this.isClosed = true;
    this.prune("", () => false);
  }

  /** Lets folders be added again after `close`. */
  reopen(): void {
    this.isClosed = false;
  }

  private open(folder: string, identity: string | undefined): Watch {
    const dir = path.join(this.root, folder);
    const watcher = fs.watch(dir, { persistent: false }, (event, name) => {
      // Linux reports a folder's own removal so, and may give its inode to the next of that name.
      if (event === "rename" && name === path.basename(dir)) watch.identity = undefined;
      this.onChange(name ? joinPath(folder, name) : folder);
    });
    const watch: Watch = { watcher, identity };

    watcher.on("error", () => {
      watch.identity = undefined;
      this.onChange(folder);
    });
    return watch;
  }

  private identityOf(folder: string): string | undefined {
    try {
      const stats = fs.statSync(path.join(this.root, folder), { bigint: true });
      return stats.isDirectory() ? `${stats.dev}:${stats.ino}:${stats.birthtimeNs}` : undefined;
    } catch {
      return undefined;
    }
  }
}
