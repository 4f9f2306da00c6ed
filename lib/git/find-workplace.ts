import path from "node:path";
import type { Workplace } from "@/lib/platform/operations/caller";

const { existsSync, readFileSync, realpathSync, statSync } = process.getBuiltinModule("node:fs");

/**
 * The project and worktree that a folder is in, with links resolved; undefined outside git. It
 * reads the files that git itself goes by, since running git would take half of the hook's time.
 */
export function findWorkplace(folder: string): Workplace | undefined {
  if (!existsSync(folder)) return undefined;
  for (let top = realpathSync.native(folder); ; top = path.dirname(top)) {
    const gitDir = gitDirOf(top);
    if (gitDir) return workplaceAt(top, gitDir);
    if (path.dirname(top) === top) return undefined;
  }
}

export function worktreeOf({ root, callerRoot }: Workplace): string {
  return callerRoot ?? root;
}

/** In a linked worktree or a submodule, `.git` is a file that names the real folder. */
function gitDirOf(top: string): string | undefined {
  const dotGit = path.join(top, ".git");
  const isLink = statSync(dotGit, { throwIfNoEntry: false })?.isFile();
  const gitDir = isLink ? pathIn(dotGit) : dotGit;
  return existsSync(path.join(gitDir, "HEAD")) ? gitDir : undefined;
}

function workplaceAt(top: string, gitDir: string): Workplace {
  const commonDir = path.join(gitDir, "commondir");
  if (!existsSync(commonDir)) return { root: top };

  const shared = realpathSync.native(pathIn(commonDir));
  // A bare repository has no main checkout, so its own folder stands for the project.
  return {
    root: path.basename(shared) === ".git" ? path.dirname(shared) : shared,
    callerRoot: top,
  };
}

function pathIn(file: string): string {
  const named = readFileSync(file, "utf8")
    .replace(/^gitdir: /, "")
    .replace(/\r?\n$/, "");
  return path.resolve(path.dirname(file), named);
}
