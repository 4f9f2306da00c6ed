import { lstatSync } from "node:fs";
import path from "node:path";
import { listOf } from "@/lib/platform/text/list-of";
import { foldersAbove, readNameStatus } from "./changes";
import { readStatus } from "./read-status";
import type { Repository } from "./repository";
import { Git, GitError } from "./run-git";
import { withScratch } from "./scratch";
import { tryMerge } from "./try-merge";

/** Each overrides a setting that would make a merge stash, squash or stop short. */
export const MERGE = [
  "merge",
  "--no-overwrite-ignore",
  "--no-autostash",
  "--no-squash",
  "--commit",
];

/** A command line holds only so many paths. Any beyond them are taken to be in the way. */
const MAX_SUSPECTS = 200;

export interface MergePreview {
  /** The files that would conflict. Unknown, and so empty, with an old git. */
  readonly conflicts: string[];
  /** Uncommitted, untracked or ignored files that the merge would write over or remove. */
  readonly inTheWay: string[];
}

/**
 * What merging a commit would do to a worktree. Git honours `--no-overwrite-ignore` only in a
 * fast-forward, so a true merge would replace an ignored `.env` without a word.
 */
export function previewMerge(
  repository: Repository,
  folder: string,
  commit: string,
): Promise<MergePreview> {
  return withScratch(repository, async (scratch) => {
    const git = scratch.git.in(folder);
    const { head, dirty } = await readStatus(git);
    if (!head) throw new GitError(`${folder} has no commit yet, so nothing can be merged into it.`);

    const trial = repository.canTryMerges ? await tryMerge(git, head, commit) : undefined;
    const range = trial ? [head, trial.tree] : [`${head}...${commit}`];
    const incoming = readNameStatus(
      await git.text(["diff", "--name-status", "--no-renames", "-z", ...range, "--"]),
    );

    const touched = new Set(incoming.map((file) => file.path));
    const conflicts = trial?.conflicts.map((file) => file.path) ?? [];
    const uncommitted = dirty
      .map((file) => file.path)
      .filter((file) => touched.has(file) || conflicts.includes(file));
    const arriving = incoming.filter(({ state }) => state === "added").map((file) => file.path);
    const untracked = await findUntrackedAt(git, arriving);
    return { conflicts, inTheWay: [...new Set([...uncommitted, ...untracked])] };
  });
}

/** Files that git does not track: at these paths, beneath them, or where they need a folder. */
async function findUntrackedAt(git: Git, paths: readonly string[]): Promise<string[]> {
  const kindOf = (file: string): "folder" | "file" | undefined => {
    try {
      return lstatSync(path.join(git.folder, file)).isDirectory() ? "folder" : "file";
    } catch {
      return undefined;
    }
  };

  const folders = [...new Set(paths.flatMap(foldersAbove))];
  const suspects = [
    ...paths.filter(kindOf),
    ...folders.filter((folder) => kindOf(folder) === "file"),
  ];

  if (suspects.length === 0) return [];

  // The file system may hold it under another case.
  const pathspecs = suspects.slice(0, MAX_SUSPECTS).map((file) => `:(literal,icase)${file}`);
  const found = await git.list(["ls-files", "--others", "-z", "--", ...pathspecs]);
  return [...found, ...suspects.slice(MAX_SUSPECTS)];
}

export function refuseIfInTheWay({ inTheWay }: MergePreview, what: string, folder: string): void {
  if (inTheWay.length === 0) return;
  throw new GitError(
    `${what} would overwrite ${someFiles(inTheWay)} in ${folder}, which git has not saved. ` +
      "Commit that work, or move it aside, and try again.",
  );
}

/** Resolves to the files that are left in conflict, with the merge under way. */
export async function merge(
  repository: Repository,
  folder: string,
  commit: string,
  name: string,
): Promise<string[]> {
  const git = Git.forChanges(folder, repository.env);
  const { status, stdout, stderr } = await git.run([
    ...MERGE,
    "--ff",
    "--no-edit",
    "-m",
    `Merge ${name}`,
    commit,
  ]);
  if (status === 0) return [];

  const { dirty } = await readStatus(repository.git.in(folder));
  const unmerged = dirty.filter(({ state }) => state === "unmerged").map((file) => file.path);
  if (unmerged.length > 0) return unmerged;
  throw new GitError(`git could not merge ${name}: ${stderr || stdout.toString().trim()}`);
}

export function someFiles(files: readonly string[], most = 5): string {
  const more = files.length - most;
  return listOf([...files.slice(0, most), ...(more > 0 ? [`${more} more`] : [])]);
}
