import { findCheckout, worktreeOf } from "@/lib/git/find-workplace";
import { findFirstCommit, findRemote } from "@/lib/git/origin";
import type { Environment } from "@/lib/platform/config/paths";
import type { Workplace } from "@/lib/platform/operations/caller";
import { digest, StateFile } from "./state-file";

const { statSync } = process.getBuiltinModule("node:fs");

/** Adds the id that every clone of the repository has, wherever it is. A shallow one may have none. */
export function withProjectId(env: Environment, workplace: Workplace): Workplace {
  const commonDir = findCheckout(worktreeOf(workplace))?.commonDir;
  const origin = commonDir && (findRemote(commonDir) ?? recallFirstCommit(env, commonDir));
  return origin ? { ...workplace, projectId: digest([origin]) } : workplace;
}

/** Git is asked once for each repository, since the hook has no time to ask on every edit. */
function recallFirstCommit(env: Environment, commonDir: string): string | undefined {
  const { ino, birthtimeMs } = statSync(commonDir);
  const memory = new StateFile<{ commit: string }>(env, "first-commits", [
    commonDir,
    `${ino} ${birthtimeMs}`,
  ]);
  const known = memory.read().commit;
  if (known) return known;

  const commit = findFirstCommit(commonDir);
  // Where the data folder is read-only, git is asked again next time.
  if (commit) memory.write({ commit }).catch(() => {});
  return commit;
}
