import { someFiles } from "@/lib/git/merge";
import { readStatus } from "@/lib/git/read-status";
import type { Repository, Worktree } from "@/lib/git/repository";
import { GitError, isFullHash } from "@/lib/git/run-git";
import { getTask, type TaskBrief } from "@/lib/modules/plan/contract";
import { askHall, findWorktreeOf, openSite, orFailure, type Site } from "./site";

export interface Evidence {
  readonly branch?: string;
  readonly commit?: string;
  readonly landed?: boolean;
}

interface TaskAddress {
  readonly room: string;
  readonly id: string;
}

export interface Finding {
  readonly evidence: Evidence;
  readonly warning?: string;
}

/** Where a task's work is on this machine. */
export interface TaskWorktree {
  readonly path: string;
  readonly branch: string | null;
  readonly uncommitted: string[];
}

/** What to record of a task that the caller is finishing. A task can be finished without git. */
export function findEvidence(site: Site, task: TaskAddress, handle: string): Promise<Finding> {
  return unlessGitFails({ evidence: {} }, async () => {
    const repository = await openSite(site);
    const { here, base, branches, worktrees, git } = repository;
    if (!here) return { evidence: {} };

    const isOnBase = here.branch === base?.name;
    const branch =
      (isOnBase && (await findBranchOfWork(site, repository, task, handle))) || here.branch;
    const worktree = branch === here.branch ? here : worktrees.find((one) => one.branch === branch);

    const status = worktree && (await readStatus(git.in(worktree.path)));
    const commit = branches.get(branch ?? "") ?? status?.head ?? undefined;
    const landed = commit && base ? await git.isAncestor(commit, base.commit) : undefined;
    const evidence = { branch: branch ?? undefined, commit, landed };
    if (!status?.dirty.length) return { evidence };

    const warning = `Not committed: ${someFiles(status.dirty.map(({ path }) => path))}. If that is this task's work, commit it and mark the task done again.`;
    if (!landed) return { evidence, warning };
    // The commit is the base's own, and would pass for work that has landed.
    return {
      evidence: { branch: evidence.branch, landed: branch === base?.name ? undefined : false },
      warning,
    };
  });
}

/** A task that is ticked from the base's checkout may have been done on a branch. */
async function findBranchOfWork(
  site: Site,
  repository: Repository,
  address: TaskAddress,
  handle: string,
): Promise<string | undefined> {
  const { base, branches, git } = repository;
  const [task, known] = await Promise.all([
    orFailure((signal) => site.hall.call(getTask, address, { signal })),
    askHall(site),
  ]);
  if (!base || task instanceof Error || known instanceof Error) return undefined;
  if (task.branch && task.branch !== base.name && branches.has(task.branch)) return task.branch;

  const edited = findWorktreeOf(task.claimed_by ?? handle, known, repository)?.branch ?? "";
  const commit = branches.get(edited);
  return commit && !(await git.isAncestor(commit, base.commit)) ? edited : undefined;
}

/**
 * The worktree of a task's branch, else that of its holder. For an agent that has just claimed it,
 * that of whoever held it before, if anyone did.
 */
export async function findTaskWorktree(
  site: Site,
  task: TaskBrief,
  claimant?: string,
): Promise<TaskWorktree | undefined> {
  const holders = [task.claimed_by, ...task.journal.map(({ holder }) => holder).reverse()];
  const holder = holders.find((name) => name !== null && name !== claimant) ?? undefined;
  const branch = claimant === undefined ? task.branch : null;
  if (!holder && !branch) return undefined;

  return unlessGitFails(undefined, async () => {
    const repository = await openSite(site);
    const worktree = await locate(site, repository, branch, holder);
    if (!worktree) return undefined;
    const { dirty } = await readStatus(repository.git.in(worktree.path));
    return {
      path: worktree.path,
      branch: worktree.branch,
      uncommitted: dirty.map(({ path }) => path),
    };
  });
}

/** A task is often claimed on the base, before its branch is made. */
async function locate(
  site: Site,
  repository: Repository,
  branch: string | null,
  holder?: string,
): Promise<Worktree | undefined> {
  const ofBranch = repository.worktrees.find((one) => branch !== null && one.branch === branch);
  if (!holder || (branch !== null && branch !== repository.base?.name)) return ofBranch;
  const known = await askHall(site);
  return (
    (known instanceof Error ? undefined : findWorktreeOf(holder, known, repository)) ?? ofBranch
  );
}

/** Whether this worktree lacks some of the base, or the commit of a task that this one comes after. */
export async function lacksEarlierWork(site: Site, { comes_after }: TaskBrief): Promise<boolean> {
  const commits = comes_after.flatMap(({ commit }) => (commit && isFullHash(commit) ? commit : []));
  return unlessGitFails(commits.length > 0, async () => {
    const { git, base } = await openSite(site);
    const wanted = base ? [base.commit, ...commits] : commits;
    const had = await Promise.all(wanted.map((commit) => git.isAncestor(commit, "HEAD")));
    return had.includes(false);
  });
}

export function describeTaskWorktree({ path, branch, uncommitted }: TaskWorktree): string {
  const state =
    uncommitted.length > 0
      ? `Uncommitted there: ${someFiles(uncommitted, 10)}`
      : "Nothing is uncommitted there";
  return `Its work is ${branch ? `on ${branch}, ` : ""}in ${path}. ${state}.`;
}

export async function unlessGitFails<T>(fallback: T, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof GitError) return fallback;
    throw error;
  }
}
