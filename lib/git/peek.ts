import { compareWithBase } from "./changes";
import type { Repository, Worktree } from "./repository";
import { GitError } from "./run-git";
import type { Scratch } from "./scratch";
import { readWork, takeSnapshot } from "./snapshot";

export interface Peek {
  /** Those that the caller has changed too come first. */
  readonly files: PeekedFile[];
  /** The patches that fit, in the same order. */
  readonly diff: string;
}

export interface PeekedFile {
  readonly path: string;
  readonly shared: boolean;
  /** How much of its patch is in `diff`. */
  readonly shown: "all" | "part" | "none";
}

export interface PeekOptions {
  /** Files or folders, from the top of the worktree. Empty for all. */
  readonly paths: readonly string[];
  readonly maxBytes: number;
}

const PLAIN_DIFF = ["diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames"];
/** The reader has the lines around a change in its own worktree. */
const CONTEXT = "--unified=1";

/** Less room than this would show a patch's heading and little else. */
const LEAST_USEFUL_BYTES = 300;

/** What a worktree or a commit has that the caller and the base have not, uncommitted work included. */
export async function peek(
  repository: Repository,
  scratch: Scratch,
  side: Worktree | string,
  { paths, maxBytes }: PeekOptions,
): Promise<Peek> {
  const git = scratch.git.with({ env: { GIT_LITERAL_PATHSPECS: "1" } });
  const { here, base } = repository;
  const [theirs, own] = await Promise.all([
    typeof side === "string"
      ? { head: side, commit: side }
      : snapshotOf(repository, scratch, side, paths),
    here && here !== side ? readWork(repository, here) : undefined,
  ]);

  const isBase = side === base?.commit || (typeof side !== "string" && side.branch === base?.name);
  const known = [own?.head, isBase && own ? undefined : base?.commit].filter(
    (commit) => commit != null,
  );
  const range = [await findStart(scratch, theirs.head, known), theirs.commit];

  const committed = (await compareWithBase(scratch, own?.head, base?.commit)).own;
  const mine = new Set([...committed, ...(own?.dirty ?? [])].map(({ path }) => path));
  const changed = await git.list([...PLAIN_DIFF, "--name-only", "-z", ...range, "--", ...paths]);
  changed.sort((a, b) => Number(mine.has(b)) - Number(mine.has(a)));

  const files: PeekedFile[] = [];
  let diff = "";
  for (const path of changed) {
    const room = maxBytes - Buffer.byteLength(diff);
    const patch =
      room < LEAST_USEFUL_BYTES
        ? undefined
        : (await git.run([...PLAIN_DIFF, CONTEXT, ...range, "--", path], { maxBytes: room }))
            .stdout;
    const isWhole = patch !== undefined && patch.length <= room;
    const text = patch?.toString("utf8", 0, isWhole ? room : patch.lastIndexOf("\n", room - 1) + 1);
    diff += text?.replace(/^index \w+\.\.\w+.*\n/m, "") ?? "";
    files.push({ path, shared: mine.has(path), shown: isWhole ? "all" : text ? "part" : "none" });
  }
  return { files, diff };
}

async function snapshotOf(
  repository: Repository,
  scratch: Scratch,
  worktree: Worktree,
  paths: readonly string[],
): Promise<{ head: string | null; commit: string }> {
  const work = await readWork(repository, worktree);
  const tracked = work.dirty.filter(({ state }) => state !== "untracked").map(({ path }) => path);
  const wanted = new Set([...paths, ...tracked]);
  return { head: work.head, commit: await takeSnapshot(scratch, work, (path) => wanted.has(path)) };
}

/** The newest commit of theirs that one of `known` has too; before any commit, the empty tree. */
async function findStart({ git }: Scratch, head: string | null, known: string[]): Promise<string> {
  if (!head) return git.text(["mktree"], { input: "" });
  if (known.length === 0) return head;
  const { status, stdout } = await git.run(["merge-base", head, ...known]);
  if (status !== 0) throw new GitError("That side has no history in common with this one.");
  return stdout.toString().trim();
}
