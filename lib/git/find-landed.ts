import type { Repository } from "./repository";
import { isFullHash } from "./run-git";
import type { Scratch } from "./scratch";
import { tryMerge } from "./try-merge";

/**
 * Whether the base has each commit's work: the commit itself or, after a squash or a rebase, all
 * of its changes. A commit that this clone does not have is left out.
 */
export async function findLanded(
  { base, canTryMerges }: Repository,
  scratch: Scratch,
  commits: readonly string[],
): Promise<{ commit: string; landed: boolean }[]> {
  if (!base) return [];
  const { git } = scratch;

  const isLanded = async (commit: string): Promise<boolean | null> => {
    const { status } = await git.run(["merge-base", "--is-ancestor", commit, base.commit]);
    if (status !== 1) return status === 0 || null;
    if (!canTryMerges) return false;

    const trial = await tryMerge(git, base.commit, commit).catch(() => undefined);
    if (!trial || trial.conflicts.length > 0) return false;
    return trial.tree === (await git.text(["rev-parse", `${base.commit}^{tree}`]));
  };

  const answers = commits.filter(isFullHash).map(async (commit) => {
    const landed = await scratch.memo(["landed", commit, base.commit], () => isLanded(commit));
    return landed === null ? [] : [{ commit, landed }];
  });
  return (await Promise.all(answers)).flat();
}
