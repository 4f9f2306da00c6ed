import { lstatSync } from "node:fs";
import path from "node:path";
import type { Git } from "./run-git";

export interface DirtyFile {
  readonly path: string;
  readonly state: "changed" | "deleted" | "untracked" | "unmerged";
  /** It differs from the index, and not only from HEAD. */
  readonly isUnstaged: boolean;
}

export interface Status {
  /** Null before the branch's first commit. */
  readonly head: string | null;
  readonly branch: string | null;
  readonly dirty: readonly DirtyFile[];
}

const STATUS = [
  ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"],
  ...["--untracked-files=all", "--ignore-submodules=dirty"],
];

/** How many fields come before the path, in each kind of record. */
const FIELDS: Readonly<Record<string, number>> = { "1": 8, u: 10, "?": 1 };

/** All that is uncommitted and not ignored. */
export async function readStatus(git: Git): Promise<Status> {
  const records = await git.list(STATUS);
  const header = (name: string, absent: string): string | null => {
    const value = records.find((record) => record.startsWith(`# ${name} `))?.split(" ")[2];
    return value && value !== absent ? value : null;
  };

  // A file that was taken out of the index is listed twice, and the later record is the true one.
  const dirty = new Map(records.flatMap(readRecord).map((file) => [file.path, file]));
  return {
    head: header("branch.oid", "(initial)"),
    branch: header("branch.head", "(detached)"),
    dirty: [...dirty.values()],
  };
}

function readRecord(record: string): DirtyFile[] {
  const fields = record.split(" ");
  const [kind = "", change = ""] = fields;
  // A path that ends in a slash is another repository, or a worktree inside this one.
  if (!(kind in FIELDS) || record.endsWith("/")) return [];

  const file = fields.slice(FIELDS[kind]).join(" ");
  if (kind !== "1") {
    return [{ path: file, state: kind === "u" ? "unmerged" : "untracked", isUnstaged: true }];
  }
  const state = change.includes("D") ? "deleted" : "changed";
  return [{ path: file, state, isUnstaged: change[1] !== "." }];
}

/** Some file systems keep whole seconds, or even two. */
const COARSE_TICK_MS = 2000;

/** A file's size, and a stamp that changes whenever the file does. */
export function stampFile(worktree: string, file: string): { size: number; stamp: string } {
  try {
    const stats = lstatSync(path.join(worktree, file));
    const { size, ino, mode, mtimeMs, ctimeMs } = stats;
    const isTooFresh = ctimeMs % 1000 === 0 && Date.now() - ctimeMs < COARSE_TICK_MS;
    // A submodule's folder does not change when its commit does.
    const now = isTooFresh || stats.isDirectory() ? Date.now() : 0;
    return { size, stamp: [size, ino, mode, mtimeMs, ctimeMs, now].join() };
  } catch {
    return { size: 0, stamp: "missing" };
  }
}
