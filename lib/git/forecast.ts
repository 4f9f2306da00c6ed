import { Changes, compareWithBase, type Divergence } from "./changes";
import { type Branch, nameOf, type Repository, type Worktree } from "./repository";
import { GitError } from "./run-git";
import type { Scratch } from "./scratch";
import { readWork, takeSnapshot, type Work } from "./snapshot";
import { type ConflictedFile, findConflicts } from "./try-merge";

export interface Forecast {
  readonly base: string | null;
  readonly worktrees: WorktreeState[];
  readonly conflicts: Conflict[];
  /** What git could not read or try, and why. */
  readonly warnings: string[];
}

export interface WorktreeState extends Worktree {
  readonly head: string | null;
  /** All that it has changed since it left the base, committed or not. */
  readonly files: string[];
  readonly uncommitted: string[];
  readonly ahead: number;
  readonly behind: number;
}

export interface Conflict {
  readonly branches: [string, string];
  /** Null for the base, where only its commits are at fault. */
  readonly worktrees: [string | null, string | null];
  /** False where git could not merge the two, and `files` are only those that both changed. */
  readonly tried: boolean;
  readonly files: ConflictedFile[];
}

/** A worktree, or the base. */
interface Side {
  readonly name: string;
  readonly work: Work;
  readonly changes: Changes;
}

type Survey = Side & Divergence;

const OLD_GIT = "Trial merges need git 2.38, so these are only the files that both sides changed.";

/** Tries each worktree against the base and against every other. It changes nothing in any. */
export async function forecast(repository: Repository, scratch: Scratch): Promise<Forecast> {
  const warnings = new Set(repository.canTryMerges ? [] : [OLD_GIT]);
  const warn = (error: unknown): undefined => {
    if (!(error instanceof GitError)) throw error;
    warnings.add(error.message);
  };

  const surveys = await Promise.all(
    repository.worktrees.map((worktree) => survey(repository, scratch, worktree).catch(warn)),
  );
  const sides = surveys.filter((side) => side !== undefined);
  const pairs = pairUp(sides, repository.base).filter(([a, b]) =>
    a.changes.mayConflictWith(b.changes),
  );

  const shared = new Set(pairs.flatMap(([a, b]) => a.changes.sharedWith(b.changes)));
  const snapshots = new Map<Work, Promise<string>>();
  const snapshotOf = ({ work }: Side): Promise<string> => {
    const snapshot = snapshots.get(work) ?? takeSnapshot(scratch, work, (path) => shared.has(path));
    snapshots.set(work, snapshot);
    return snapshot;
  };
  const tryPair = async (a: Side, b: Side): Promise<ConflictedFile[]> => {
    const [ours, theirs] = await Promise.all([snapshotOf(a), snapshotOf(b)]);
    // A worktree's .gitattributes may say how a file is merged.
    const git = scratch.git.in(a.work.path);
    return scratch.memo(["trial", ours, theirs], () => findConflicts(git, ours, theirs));
  };

  const results = await Promise.all(
    pairs.map(async ([a, b]) => {
      const files = repository.canTryMerges ? await tryPair(a, b).catch(warn) : undefined;
      return toConflict(a, b, files, repository.base);
    }),
  );
  return {
    base: repository.base?.name ?? null,
    worktrees: sides.map(toState),
    conflicts: withoutInherited(results, sides, repository.base).filter(
      ({ files }) => files.length > 0,
    ),
    warnings: [...warnings],
  };
}

async function survey(
  repository: Repository,
  scratch: Scratch,
  worktree: Worktree,
): Promise<Survey> {
  const work = await readWork(repository, worktree);
  const divergence = await compareWithBase(scratch, work.head, repository.base?.commit);
  const changes = new Changes([...divergence.own, ...work.dirty]);
  return { name: nameOf(work), work, changes, ...divergence };
}

/** Where the base is checked out, that worktree stands for it, uncommitted work included. */
function pairUp(sides: readonly Survey[], base: Branch | undefined): [Side, Side][] {
  if (!base) return [];
  const ofBase = sides.find(({ work }) => work.branch === base.name);
  const others = sides.filter((side) => side !== ofBase && side.work.head !== null);
  const work = ofBase?.work ?? {
    path: "",
    branch: base.name,
    underWay: null,
    head: base.commit,
    dirty: [],
  };

  return others.flatMap((side, index): [Side, Side][] => [
    [side, { name: base.name, work, changes: new Changes([...side.ofBase, ...work.dirty]) }],
    ...others.slice(index + 1).map((other): [Side, Side] => [side, other]),
  ]);
}

function toConflict(
  a: Side,
  b: Side,
  tried: ConflictedFile[] | undefined,
  base: Branch | undefined,
): Conflict {
  const byName = (path: string): ConflictedFile => ({
    path,
    kind: "untried",
    symbols: [],
    hunks: [],
  });
  const files = tried ?? a.changes.sharedWith(b.changes).map(byName);
  const dirty = new Set(b.work.dirty.map(({ path }) => path));
  const isBaseAlone = b.name === base?.name && !files.some(({ path }) => dirty.has(path));

  const untracked = [...a.work.dirty, ...b.work.dirty].filter(({ state }) => state === "untracked");
  const unshareable = new Set(untracked.map(({ path }) => path));
  return {
    branches: [a.name, b.name],
    worktrees: [a.work.path, isBaseAlone ? null : b.work.path],
    tried: tried !== undefined,
    // An untracked file may be one that its owner forgot to ignore.
    files: files.map((file) => (unshareable.has(file.path) ? withoutLines(file) : file)),
  };
}

export function withoutLines(file: ConflictedFile): ConflictedFile {
  return {
    ...file,
    hunks: file.hunks.map(({ symbol, sides: [a, b] }) => ({
      symbol,
      sides: [
        { start: a.start, count: a.count },
        { start: b.start, count: b.count },
      ],
    })),
  };
}

/** A side that has merged a newer base carries the base's changes, and is not to blame for them. */
function withoutInherited(
  conflicts: readonly Conflict[],
  sides: readonly Survey[],
  base: Branch | undefined,
): Conflict[] {
  const sideAt = new Map<string | null, Survey>(sides.map((side) => [side.work.path, side]));
  const isInherited = (path: string, stale?: Survey, newer?: Survey): boolean =>
    !newer?.changes.paths.has(path) && Boolean(stale?.ofBase.some((file) => file.path === path));

  return conflicts.map((conflict) => {
    if (conflict.branches[1] === base?.name) return conflict;
    const [a, b] = conflict.worktrees.map((path) => sideAt.get(path));
    const files = conflict.files.filter(
      ({ path }) => !isInherited(path, a, b) && !isInherited(path, b, a),
    );
    return { ...conflict, files };
  });
}

function toState({ work: { dirty, ...work }, changes, ahead, behind }: Survey): WorktreeState {
  const uncommitted = dirty.map(({ path }) => path).sort();
  return { ...work, files: [...changes.paths].sort(), uncommitted, ahead, behind };
}
