import path from "node:path";
import { findWorkplace, worktreeOf } from "@/lib/git/find-workplace";
import type { Workplace } from "@/lib/platform/operations/caller";

const { existsSync, realpathSync, statSync } = process.getBuiltinModule("node:fs");

export interface Edits {
  readonly workplace: Workplace;
  /** From the top of the worktree. */
  readonly paths: string[];
}

/**
 * The place is the file's, since an agent that was started in one worktree may edit in another.
 * Undefined for a scratch file outside any project.
 */
export function locateEdits(folder: string, files: readonly string[]): Edits | undefined {
  const resolved = files.map((file) => resolveLinks(path.resolve(folder, file)));
  const [first] = resolved;
  if (!first) return undefined;

  const workplace = findWorkplace(nearestFolder(first)) ?? { root: resolveLinks(folder) };
  const paths = resolved
    .map((file) => path.relative(worktreeOf(workplace), file))
    .filter((relative) => relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative));
  return paths.length > 0 ? { workplace, paths } : undefined;
}

/** The file, and folders on the way to it, may be about to be made. */
function resolveLinks(file: string): string {
  if (existsSync(file)) return realpathSync.native(file);
  const parent = path.dirname(file);
  return parent === file ? file : path.join(resolveLinks(parent), path.basename(file));
}

function nearestFolder(file: string): string {
  const parent = path.dirname(file);
  const isFolder = existsSync(parent) && statSync(parent).isDirectory();
  return isFolder || parent === file ? parent : nearestFolder(parent);
}
