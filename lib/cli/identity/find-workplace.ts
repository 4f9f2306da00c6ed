import path from "node:path";
import type { Workplace } from "@/lib/operations/caller";

const { spawnSync } = process.getBuiltinModule("node:child_process");
const { realpathSync } = process.getBuiltinModule("node:fs");

/** The project and worktree that a folder is in, with links resolved; undefined outside git. */
export function findWorkplace(folder: string): Workplace | undefined {
  const answer = askGit(folder, ["rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir"]);
  if (answer.length !== 3) return undefined;

  const start = realpathSync.native(folder);
  const [top = "", own, shared = ""] = answer.map((line) =>
    realpathSync.native(path.resolve(start, line)),
  );
  if (own === shared) return { root: top };
  // A bare repository has no main checkout, so its own folder stands for the project.
  const root = path.basename(shared) === ".git" ? path.dirname(shared) : shared;
  return { root, callerRoot: top };
}

export function worktreeOf({ root, callerRoot }: Workplace): string {
  return callerRoot ?? root;
}

/** The lines that git prints; none if it fails or is not installed. */
export function askGit(folder: string, args: readonly string[]): string[] {
  const { status, stdout } = spawnSync("git", args, { cwd: folder, encoding: "utf8" });
  return status === 0 ? stdout.split(/\r?\n/).filter(Boolean) : [];
}
