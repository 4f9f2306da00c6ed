import { constants, lstatSync, readdirSync, type Stats, statSync } from "node:fs";
import { copyFile, mkdir, rm, utimes } from "node:fs/promises";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { HallError } from "@/lib/platform/errors/hall-error";
import { errorCode, isMissing, unlessMissing } from "@/lib/platform/errors/system-error";
import { stampOf } from "@/lib/platform/files/file-identity";
import { isContent } from "./swap-rooms";

const FOLDER = "folder";
const ENTRIES_AT_A_TIME = 200;

/**
 * A copy of the rooms' folder that can be brought up to date. The first pass does the copying and
 * needs no lock, which leaves a second, under the locks, with little but stamps to compare.
 */
export class RoomsCopy {
  /** Links, sockets and names that are not UTF-8, none of which the Hall reads. */
  leftOut: string[] = [];
  private stamps = new Map<string, string>();

  constructor(
    private readonly from: string,
    private readonly to: string,
  ) {}

  /** Paths within the rooms' folder, with `/` between folders. */
  get files(): string[] {
    return [...this.stamps].filter(([, stamp]) => stamp !== FOLDER).map(([entry]) => entry);
  }

  async update(signal?: AbortSignal): Promise<void> {
    const stamps = new Map<string, string>();
    this.leftOut = [];
    await mkdir(this.to, { recursive: true });

    const queue = readdirSync(this.from).filter(isContent);
    for (const [index, entry] of queue.entries()) {
      if (index % ENTRIES_AT_A_TIME === 0) await setImmediate(undefined, { signal });
      try {
        const stats = this.inspect(entry);
        if (!stats) continue;
        const stamp = stats.isDirectory() ? FOLDER : stampOf(stats);
        if (stamp !== this.stamps.get(entry)) await this.copy(entry, stats);
        stamps.set(entry, stamp);
        if (stamp !== FOLDER) continue;
        for (const name of readdirSync(path.join(this.from, entry))) queue.push(`${entry}/${name}`);
      } catch (error) {
        if (errorCode(error) === "EACCES") throw unreadable(entry);
        if (!isMissing(error)) throw error;
      }
    }

    for (const entry of this.stamps.keys()) if (!stamps.has(entry)) await this.remove(entry);
    this.stamps = stamps;
  }

  /** A room may be a link to a folder elsewhere. No other link is followed. */
  private inspect(entry: string): Stats | undefined {
    const read = entry.includes("/") ? lstatSync : statSync;
    const stats = read(path.join(this.from, entry), { throwIfNoEntry: false });
    if (stats?.isFile() || stats?.isDirectory()) return stats;
    if (stats || entry.includes("\uFFFD")) this.leftOut.push(entry);
    return undefined;
  }

  private async copy(entry: string, stats: Stats): Promise<void> {
    const target = path.join(this.to, entry);
    if (this.stamps.has(entry)) await this.remove(entry);
    if (stats.isDirectory()) return mkdir(target);
    await copyFile(path.join(this.from, entry), target, constants.COPYFILE_FICLONE);
    await utimes(target, stats.atime, stats.mtime);
  }

  private async remove(entry: string): Promise<void> {
    await unlessMissing(rm(path.join(this.to, entry), { recursive: true }));
  }
}

function unreadable(entry: string): HallError {
  return new HallError(
    "storage",
    `rooms/${entry} cannot be read, so no backup was made. Check its owner and mode.`,
  );
}
