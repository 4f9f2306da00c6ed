import { merge, previewMerge, refuseIfInTheWay, someFiles } from "./merge";
import { readStatus } from "./read-status";
import type { Branch, Repository, Worktree } from "./repository";
import { GitError, isFullHash } from "./run-git";

export interface Synced {
  readonly merged: string[];
  /** Those that the worktree had already. */
  readonly had: string[];
  /** Where it stopped, with that merge under way. */
  readonly conflict?: { readonly with: string; readonly files: string[] };
}

/** The caller's worktree, if git is not in the middle of something there. */
export function requireIdleWorktree({ here }: Repository): Worktree {
  if (!here) throw new GitError("This folder is not a worktree. Run it inside one.");
  if (!here.underWay) return here;
  throw new GitError(
    `A ${here.underWay} is under way here. Finish it, or run: git ${here.underWay} --abort`,
  );
}

/** A commit that the Hall names is merged only if it is a full hash that a local branch reaches. */
export async function isOnLocalBranch({ git }: Repository, commit: string): Promise<boolean> {
  if (!isFullHash(commit)) return false;
  const { stdout } = await git.run([
    "for-each-ref",
    "--count=1",
    "--contains",
    commit,
    "refs/heads/",
  ]);
  return stdout.length > 0;
}

/** Merges each in turn. It starts only if none of them would touch what is uncommitted. */
export async function sync(repository: Repository, sources: readonly Branch[]): Promise<Synced> {
  const { path: folder } = requireIdleWorktree(repository);
  const isNew = async ({ commit }: Branch): Promise<boolean> =>
    !(await repository.git.isAncestor(commit, "HEAD"));
  const requireRoomFor = async ({ name, commit }: Branch): Promise<void> =>
    refuseIfInTheWay(await previewMerge(repository, folder, commit), `Merging ${name}`, folder);

  for (const source of sources) if (await isNew(source)) await requireRoomFor(source);

  const synced: Synced = { merged: [], had: [] };
  for (const source of sources) {
    if (!(await isNew(source))) {
      synced.had.push(source.name);
      continue;
    }
    // An earlier merge may have moved the files that this one writes.
    if (synced.merged.length > 0) await requireRoomFor(source);
    await refuseIfStaged(repository, source);

    const files = await merge(repository, folder, source.commit, source.name);
    if (files.length > 0) return { ...synced, conflict: { with: source.name, files } };
    synced.merged.push(source.name);
  }
  return synced;
}

/** Git refuses a true merge over staged changes too, but first stashes them and resets the worktree. */
async function refuseIfStaged({ git }: Repository, { name, commit }: Branch): Promise<void> {
  const staged = await git.list(["diff", "--cached", "--name-only", "-z"]);
  if (staged.length === 0) return;
  const { head } = await readStatus(git);
  if (head && (await git.isAncestor(head, commit))) return;
  throw new GitError(
    `Git cannot merge ${name} while ${someFiles(staged)} is staged. Commit that first.`,
  );
}
