import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, open, readFile, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { MERGE, merge, previewMerge, refuseIfInTheWay, someFiles } from "./merge";
import { readStatus } from "./read-status";
import { type Branch, type Repository, type Worktree } from "./repository";
import { Git, GitError } from "./run-git";
import { requireIdleWorktree } from "./sync";

export interface Landing {
  readonly base: string;
  /** Where the base was, and where it is now. They are equal if it had all of the work already. */
  readonly from: string;
  readonly to: string;
}

export interface LandOptions {
  /** A shell command that must succeed. */
  readonly check?: string;
  readonly signal: AbortSignal;
  readonly onStep: (step: string) => void;
  /** Awaited just before the base moves. */
  readonly confirmTurn: () => Promise<void>;
}

/** The base moves during a check only when somebody commits to it without taking a turn. */
const MAX_ATTEMPTS = 3;
const LOCK_TRIES = 10;
const LOCK_PAUSE_MS = 200;

/** The worktree and the base, if the one can land on the other. */
export async function requireLandable(
  repository: Repository,
): Promise<{ here: Worktree; base: Branch }> {
  const here = requireIdleWorktree(repository);
  const { base, branches, git } = repository;
  if (!base) throw new GitError("There is no base to land on. Set: git config mycelium.base NAME");
  if (!branches.has(base.name)) {
    throw new GitError(`The base, ${base.name}, is not a local branch, and land never pushes.`);
  }
  if (here.branch === base.name) {
    throw new GitError(
      `This worktree is on ${base.name} itself. Run it on the branch that is to land.`,
    );
  }

  const files = (await readStatus(git)).dirty.map(({ path }) => path);
  if (files.length > 0) {
    throw new GitError(
      `Not committed: ${someFiles(files)}. Commit or remove that, and land again.`,
    );
  }
  return { here, base };
}

/** Merges the base in, checks the result, and fast-forwards the base to that very commit. */
export async function land(
  reopen: () => Promise<Repository>,
  options: LandOptions,
): Promise<Landing> {
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const repository = await reopen();
    const { here, base } = await requireLandable(repository);
    const landing = { base: base.name, from: base.commit };
    if (await repository.git.isAncestor("HEAD", base.commit))
      return { ...landing, to: base.commit };

    await mergeBaseIn(repository, here, base);
    const commit = await repository.git.text(["rev-parse", "HEAD"]);
    // Better to hear of this before a long check than after it.
    await findCheckoutOfBase(repository, base, commit);
    await runCheck(repository, here, commit, options);

    await options.confirmTurn();
    options.signal.throwIfAborted();
    if (await fastForward(reopen, base, commit)) return { ...landing, to: commit };
    options.onStep(`${base.name} has moved meanwhile. Starting again.`);
  }
  throw new GitError("The base kept moving during the check, so nothing landed. Try again.");
}

async function mergeBaseIn(repository: Repository, here: Worktree, base: Branch): Promise<void> {
  if (await repository.git.isAncestor(base.commit, "HEAD")) return;
  const preview = await previewMerge(repository, here.path, base.commit);
  const refuse = (files: string[], first: string): never => {
    throw new GitError(
      `This branch conflicts with ${base.name} in ${someFiles(files)}, so nothing landed. ` +
        `${first} the conflict, commit, and land again.`,
    );
  };
  if (preview.conflicts.length > 0) refuse(preview.conflicts, "Run mycelium sync, resolve");
  refuseIfInTheWay(preview, `Merging ${base.name}`, here.path);

  const unmerged = await merge(repository, here.path, base.commit, base.name);
  if (unmerged.length > 0) refuse(unmerged, "The merge is under way: resolve");
}

async function runCheck(
  { git, env }: Repository,
  here: Worktree,
  commit: string,
  { check, signal, onStep }: LandOptions,
): Promise<void> {
  if (!check) return;
  onStep(`Checking: ${check}`);
  const { status, killedBy, output } = await runShell(check, here.path, env, signal);
  if (status !== 0) {
    onStep(output);
    throw new GitError(
      `The check failed (${killedBy ?? `exit ${status}`}), so nothing landed. ` +
        "This branch now has all of the base: fix it here, commit, and land again.",
    );
  }

  const { head, dirty } = await readStatus(git);
  if (head !== commit || dirty.some(({ state }) => state !== "untracked")) {
    throw new GitError(
      "This worktree changed during the check, so nothing landed. Commit, and land again.",
    );
  }
}

/** A person watches the output. An agent pays for each byte, so it is kept, for if the check fails. */
async function runShell(
  command: string,
  cwd: string,
  env: Repository["env"],
  signal: AbortSignal,
): Promise<{ status: number | null; killedBy: string | null; output: string }> {
  const folder = await mkdtemp(path.join(os.tmpdir(), "mycelium-check-"));
  const log = await open(path.join(folder, "output"), "a");
  try {
    const to = process.stderr.isTTY ? 2 : log.fd;
    const options = { cwd, env: env as NodeJS.ProcessEnv, shell: true, signal };
    const child = spawn(command, { ...options, stdio: ["ignore", to, to] });
    const [status, killedBy] = (await once(child, "exit")) as [number | null, string | null];
    const output = status === 0 ? "" : await readFile(path.join(folder, "output"), "utf8");
    return { status, killedBy, output: stripVTControlCharacters(output) };
  } finally {
    await log.close();
    await rm(folder, { recursive: true, force: true });
  }
}

/** The worktree that has the base checked out, if any. It must be able to take the commit. */
async function findCheckoutOfBase(
  repository: Repository,
  base: Branch,
  commit: string,
): Promise<Worktree | undefined> {
  const checkout = repository.worktrees.find(({ branch }) => branch === base.name);
  if (!checkout) return undefined;
  if (checkout.underWay) {
    throw new GitError(
      `A ${checkout.underWay} of ${base.name} is under way in ${checkout.path}. Land when it is over.`,
    );
  }
  refuseIfInTheWay(await previewMerge(repository, checkout.path, commit), "Landing", checkout.path);
  return checkout;
}

/** False if the base is no longer the commit that was checked against. */
async function fastForward(
  reopen: () => Promise<Repository>,
  base: Branch,
  commit: string,
): Promise<boolean> {
  for (let tries = 1; ; tries++) {
    const repository = await reopen();
    if (repository.branches.get(base.name) !== base.commit) return false;

    const checkout = await findCheckoutOfBase(repository, base, commit);
    const git = Git.forChanges(checkout?.path ?? repository.git.folder, repository.env);
    const { status, stderr } = await git.run(
      checkout
        ? [...MERGE, "--ff-only", commit]
        : ["update-ref", "-m", "mycelium land", `refs/heads/${base.name}`, commit, base.commit],
    );
    if (status === 0) return true;
    // An editor's `git status` holds the index's lock for a moment.
    if (tries === LOCK_TRIES) throw new GitError(`git could not move ${base.name}: ${stderr}`);
    await sleep(LOCK_PAUSE_MS);
  }
}
