import { type FSWatcher, watch } from "node:fs";
import path from "node:path";
import { isMissing } from "@/lib/platform/errors/system-error";
import { isHidden, joinPath } from "../key";

/**
 * One system watch to a folder. The usual libraries, and Node's own recursive watch on Linux,
 * take one to a file and list a folder again on each event, which a room of thousands cannot afford.
 */
export class FolderWatcher {
  private readonly watchers = new Map<string, FSWatcher>();
  private isClosed = false;

  /** `onChange` gets a path under `root`: the entry's, or its folder's if the system names none. */
  constructor(
    private readonly root: string,
    private readonly onChange: (entry: string) => void,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** Replaces any earlier watch, which may be on a folder that has since been replaced itself. */
  add(folder: string): void {
    if (this.isClosed) return;
    const earlier = this.watchers.get(folder);
    this.watchers.delete(folder);
    try {
      const watcher = watch(path.join(this.root, folder), { persistent: false }, (_event, name) => {
        if (!name) this.onChange(folder);
        else if (!isHidden(name)) this.onChange(joinPath(folder, name));
      });
      watcher.on("error", () => this.onChange(folder));
      this.watchers.set(folder, watcher);
    } catch (error) {
      if (!isMissing(error)) this.onFailure(error);
    }
    earlier?.close();
  }

  has(folder: string): boolean {
    return this.watchers.has(folder);
  }

  /** Stops watching a folder and all below it. */
  remove(folder: string): void {
    const prefix = joinPath(folder, "");
    for (const [watched, watcher] of this.watchers) {
      if (watched !== folder && !watched.startsWith(prefix)) continue;
      watcher.close();
      this.watchers.delete(watched);
    }
  }

  close(): void {
    this.isClosed = true;
    this.remove("");
  }
}
