import { copyFileSync, rmSync } from "node:fs";
import { type DirtyFile, readStatus, stampFile } from "./read-status";
import type { Repository, Worktree } from "./repository";
import type { Scratch } from "./scratch";

/** A worktree's work: its last commit, and the files that it has changed since. */
export interface Work extends Worktree {
  readonly head: string | null;
  readonly dirty: readonly DirtyFile[];
}

/** Past these limits a file is read only if somebody asks for that very path. */
const MAX_BYTES = 2 * 1024 * 1024;
const MAX_UNTRACKED = 2000;

/**
 * In the middle of a merge or a rebase, what git has staged or left unmerged is another branch's
 * work. The worktree then counts as its branch, with the edits that are not staged.
 */
export async function readWork(repository: Repository, worktree: Worktree): Promise<Work> {
  const { head, dirty } = await readStatus(repository.git.in(worktree.path));
  if (!worktree.underWay) return { ...worktree, head, dirty };
  return {
    ...worktree,
    head: repository.branches.get(worktree.branch ?? "") ?? head,
    dirty: dirty.filter(({ state, isUnstaged }) => isUnstaged && state !== "unmerged"),
  };
}

/** A commit of all that is in a worktree, made without touching its index or its repository. */
export async function takeSnapshot(
  scratch: Scratch,
  work: Work,
  isWanted: (path: string) => boolean,
): Promise<string> {
  let untracked = 0;
  const files = work.dirty
    .map((file) => ({ ...file, ...stampFile(work.path, file.path) }))
    .filter(({ path, state, size }) => {
      const isOneTooMany = state === "untracked" && ++untracked > MAX_UNTRACKED;
      return (size <= MAX_BYTES && !isOneTooMany) || isWanted(path);
    });
  if (files.length === 0 && work.head) return work.head;
  return scratch.memo(["snapshot", work.path, work.head, files], () =>
    commit(scratch, work, files),
  );
}

async function commit(scratch: Scratch, work: Work, files: readonly DirtyFile[]): Promise<string> {
  const index = scratch.newFileName();
  const git = scratch.git.in(work.path).with({ env: { GIT_INDEX_FILE: index } });
  const update = async (flags: string[], isDeleted: boolean): Promise<void> => {
    const chosen = files.filter(({ state }) => (state === "deleted") === isDeleted);
    const input = chosen.map(({ path }) => `${path}\0`).join("");
    if (input) await git.text(["update-index", ...flags, "-z", "--stdin"], { input });
  };

  try {
    copyFileSync(await indexOf(scratch, work.head), index);
    await update(["--force-remove"], true);
    await update(["--add", "--remove", "--replace"], false);
    const tree = await git.text(["write-tree", "--missing-ok"]);
    const parent = work.head ? ["-p", work.head] : [];
    return await git.text(["commit-tree", "--no-gpg-sign", "-m", "Snapshot", ...parent, tree]);
  } finally {
    rmSync(index, { force: true });
  }
}

/** Reading a whole tree is the one step that grows with the repository, so it is done once a commit. */
function indexOf(scratch: Scratch, head: string | null): Promise<string> {
  return scratch.memo(["index", head], async () => {
    const env = { GIT_INDEX_FILE: scratch.newFileName() };
    await scratch.git.text(["read-tree", head ?? "--empty"], { env });
    return env.GIT_INDEX_FILE;
  });
}
