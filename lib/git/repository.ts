import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Environment } from "@/lib/platform/config/paths";
import { type Checkout, findCheckout, namedGitDir, rootOf } from "./find-workplace";
import { Git, GitError } from "./run-git";

export interface Branch {
  readonly name: string;
  readonly commit: string;
}

export interface Worktree {
  readonly path: string;
  /** Null on a detached head. In a rebase, the branch that is being rebased. */
  readonly branch: string | null;
  readonly underWay: "merge" | "rebase" | "cherry-pick" | "revert" | null;
}

/** One clone, as it was when it was opened. */
export interface Repository {
  readonly env: Environment;
  readonly git: Git;
  readonly commonDir: string;
  /** The caller's. Absent in a bare repository's own folder. */
  readonly here?: Worktree;
  /** Those that are still on the disk. */
  readonly worktrees: readonly Worktree[];
  /** The commit of each local branch. */
  readonly branches: ReadonlyMap<string, string>;
  /** Absent before the first commit. */
  readonly base?: Branch;
  /** The commit of `origin`'s copy of the base. */
  readonly pushedBase?: string;
  /** The `mycelium.*` keys of git's config, in lower case. */
  readonly config: ReadonlyMap<string, string>;
  /** `git merge-tree --write-tree` came with git 2.38. */
  readonly canTryMerges: boolean;
}

const HEADS = "refs/heads/";
const ORIGIN = "refs/remotes/origin/";
const USUAL_BASES = ["main", "master", "trunk"];

const MARKS_OF_WORK = [
  ["rebase-merge", "rebase"],
  ["rebase-apply", "rebase"],
  ["MERGE_HEAD", "merge"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
] as const;

/** @param mainCheckout Where it was last seen, for a repository kept apart, which does not know. */
export async function openRepository(
  folder: string,
  env: Environment,
  mainCheckout?: string,
): Promise<Repository> {
  const checkout = findCheckout(folder);
  if (!checkout) throw new GitError("This is not a git project. Run it inside one.");

  const git = Git.forLooking(checkout.top, env);
  const [listing, refs, config, version] = await Promise.all([
    git.text(["worktree", "list", "--porcelain"]),
    readRefs(git),
    readConfig(git),
    git.text(["version"]),
  ]);

  const entries = listing.split("\n\n").map(readFields);
  const worktrees = entries.flatMap((entry, index) => {
    const folders = index === 0 ? mainCandidates(checkout, mainCheckout) : [entry.get("worktree")];
    return entry.has("bare") ? [] : (locate(folders, checkout.commonDir, entry) ?? []);
  });
  const base = chooseBase(refs, config, entries[0]?.get("branch")?.slice(HEADS.length));
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];

  return {
    env,
    git,
    commonDir: checkout.commonDir,
    here: worktrees.find((worktree) => worktree.path === checkout.top),
    worktrees,
    branches: refs.branches,
    base,
    pushedBase: base && refs.pushed.get(base.name),
    config,
    canTryMerges: major > 2 || minor >= 38,
  };
}

/** A worktree's branch, or on a detached head its path. */
export function nameOf(worktree: Pick<Worktree, "path" | "branch">): string {
  return worktree.branch ?? worktree.path;
}

function readFields(entry: string): Map<string, string> {
  const lines = [...entry.matchAll(/^(\S+) ?(.*)$/gm)];
  return new Map(lines.map(([, name = "", value = ""]) => [name, value]));
}

/** For a submodule or a repository kept apart, git lists its own folder as the main worktree. */
function mainCandidates(checkout: Checkout, lastSeen?: string): (string | undefined)[] {
  const isMain = checkout.gitDir === checkout.commonDir;
  return [isMain ? checkout.top : undefined, lastSeen, rootOf(checkout.commonDir)];
}

/** The first of these folders that is still a worktree of the clone. */
function locate(
  folders: readonly (string | undefined)[],
  commonDir: string,
  entry: ReadonlyMap<string, string>,
): Worktree | undefined {
  const checkout = folders
    .map((folder) =>
      folder && (existsSync(path.join(folder, ".git")) || namedGitDir(folder))
        ? findCheckout(folder)
        : null,
    )
    .find((found) => found?.commonDir === commonDir);
  if (!checkout) return undefined;

  const [mark, underWay = null] =
    MARKS_OF_WORK.find(([name]) => existsSync(path.join(checkout.gitDir, name))) ?? [];
  const rebased = path.join(checkout.gitDir, mark ?? "", "head-name");
  const ref =
    entry.get("branch") ?? (existsSync(rebased) ? readFileSync(rebased, "utf8").trim() : "");
  const branch = ref.startsWith(HEADS) ? ref.slice(HEADS.length) : null;
  return { path: checkout.top, branch, underWay };
}

interface Refs {
  readonly branches: Map<string, string>;
  readonly pushed: Map<string, string>;
  /** The branch that `origin` calls its default. */
  defaultBranch?: string;
}

async function readRefs(git: Git): Promise<Refs> {
  const format = "--format=%(objectname) %(refname) %(symref)";
  const refs: Refs = { branches: new Map(), pushed: new Map() };
  for (const line of (await git.text(["for-each-ref", format, HEADS, ORIGIN])).split("\n")) {
    const [commit = "", ref = "", target = ""] = line.split(" ");
    if (ref === `${ORIGIN}HEAD`) refs.defaultBranch = target.slice(ORIGIN.length);
    else if (ref.startsWith(ORIGIN)) refs.pushed.set(ref.slice(ORIGIN.length), commit);
    else if (ref) refs.branches.set(ref.slice(HEADS.length), commit);
  }
  return refs;
}

async function readConfig(git: Git): Promise<Map<string, string>> {
  const keys = "^(mycelium\\.|init\\.defaultbranch$)";
  const { stdout } = await git.run(["config", "-z", "--get-regexp", keys]);
  const entries = [...stdout.toString().matchAll(/([^\n\0]+)\n?([^\0]*)\0/g)];
  return new Map(entries.map(([, key = "", value = ""]) => [key, value]));
}

function chooseBase(
  { branches, pushed, defaultBranch }: Refs,
  config: ReadonlyMap<string, string>,
  ofMainCheckout: string | undefined,
): Branch | undefined {
  const chosen = config.get("mycelium.base")?.replace(HEADS, "");
  const usual = [config.get("init.defaultbranch"), ...USUAL_BASES, ofMainCheckout];
  const name = chosen || defaultBranch || usual.find((one) => one && branches.has(one));
  if (!name) return undefined;

  const commit = branches.get(name) ?? pushed.get(name.replace(/^origin\//, ""));
  if (commit) return { name, commit };
  if (branches.size === 0) return undefined;
  throw new GitError(
    `The base is "${name}", which is no branch here. Set: git config mycelium.base NAME`,
  );
}
