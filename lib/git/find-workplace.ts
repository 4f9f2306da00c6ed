import path from "node:path";
import type { Workplace } from "@/lib/platform/operations/caller";
import { readGitConfig } from "./read-config";

const { existsSync, readFileSync, realpathSync, statSync } = process.getBuiltinModule("node:fs");

/** A worktree, and where git keeps what it knows of it. */
export interface Checkout {
  readonly top: string;
  /** Its own HEAD and index. */
  readonly gitDir: string;
  /** The refs and objects that all worktrees of the clone share. */
  readonly commonDir: string;
}

/**
 * The project and worktree that a folder is in, with links resolved; undefined outside git. It
 * reads the files that git itself goes by, since running git would take half of the hook's time.
 */
export function findWorkplace(folder: string): Workplace | undefined {
  const checkout = findCheckout(folder);
  if (!checkout) return undefined;
  const root = rootOf(checkout.commonDir);
  return checkout.top === root ? { root } : { root, callerRoot: checkout.top };
}

export function worktreeOf({ root, callerRoot }: Workplace): string {
  return callerRoot ?? root;
}

/** Undefined outside git, and on a detached head. */
export function findBranch(folder: string): string | undefined {
  const checkout = findCheckout(folder);
  const head = checkout ? readFileSync(path.join(checkout.gitDir, "HEAD"), "utf8") : "";
  // A repository that keeps its refs in a table has `.invalid` here.
  return /^ref: refs\/heads\/([^.\s]\S*)/.exec(head)?.[1];
}

export function findCheckout(folder: string): Checkout | undefined {
  if (!existsSync(folder)) return undefined;
  for (let top = realpathSync.native(folder); ; top = path.dirname(top)) {
    const gitDir = gitDirOf(top);
    if (gitDir) return { top, gitDir, commonDir: commonDirOf(gitDir) };
    if (isGitDir(top) && path.basename(top) !== ".git") {
      return { top: rootOf(top), gitDir: top, commonDir: top };
    }
    if (path.dirname(top) === top) return undefined;
  }
}

/**
 * The one path that every worktree of a clone can work out. That is the main checkout, unless the
 * repository is bare or is kept apart from it; then the repository's own folder stands in.
 */
export function rootOf(commonDir: string): string {
  if (path.basename(commonDir) === ".git") return path.dirname(commonDir);
  const named = readGitConfig(commonDir).get("core.worktree");
  const checkout = named && path.resolve(commonDir, named);
  return checkout && existsSync(checkout) ? realpathSync.native(checkout) : commonDir;
}

/** In a linked worktree or a submodule, `.git` is a file that names the real folder. */
function gitDirOf(top: string): string | undefined {
  const dotGit = path.join(top, ".git");
  const isLink = statSync(dotGit, { throwIfNoEntry: false })?.isFile();
  const gitDir = namedGitDir(top) ?? (isLink ? pathIn(dotGit) : dotGit);
  return existsSync(path.join(gitDir, "HEAD")) ? realpathSync.native(gitDir) : undefined;
}

/** A checkout with no `.git` at all is known to git only by these two variables. */
export function namedGitDir(top: string): string | undefined {
  const { GIT_DIR: gitDir, GIT_WORK_TREE: worktree } = process.env;
  const isNamed =
    gitDir && worktree && existsSync(worktree) && realpathSync.native(worktree) === top;
  return isNamed ? path.resolve(gitDir) : undefined;
}

function isGitDir(folder: string): boolean {
  return ["HEAD", "objects", "refs"].every((name) => existsSync(path.join(folder, name)));
}

function commonDirOf(gitDir: string): string {
  const pointer = path.join(gitDir, "commondir");
  return existsSync(pointer) ? realpathSync.native(pathIn(pointer)) : gitDir;
}

function pathIn(file: string): string {
  const named = readFileSync(file, "utf8")
    .replace(/^gitdir: /, "")
    .replace(/[\r\n]+$/, "");
  return path.resolve(path.dirname(file), named);
}
