import { type CloneRecord, type ConflictRecord, idOf, type StoredSide } from "./clones";
import { type ConflictedFile, REPORT_LIMITS, type Worktree } from "./project";

export type FoundConflict = Pick<ConflictRecord, "id" | "sides" | "tried" | "files">;

/** Its id stays the same while the two places do, whichever is named first. */
export function toFoundConflict(
  sides: StoredSide[],
  tried: boolean,
  files: ConflictedFile[],
): FoundConflict {
  const places = sides.map(({ clone, branch }) => `${clone} ${branch}`);
  return { id: idOf(places.sort()), sides, tried, files };
}

/** Two clones share no objects, so git cannot try them. All that is known is what both changed. */
export function compareClones(one: CloneRecord, other: CloneRecord): FoundConflict[] {
  return one.worktrees.flatMap((own) =>
    other.worktrees.flatMap((theirs) => {
      // The same commit in two clones is the same work.
      const isSameCommit = own.head != null && own.head === theirs.head;
      const changedIn = (clone: CloneRecord, worktree: Worktree): string[] => {
        if (isSameCommit) return worktree.uncommitted;
        return worktree.branch === clone.base
          ? [...worktree.files, ...clone.unpushed]
          : worktree.files;
      };

      const changed = new Set(changedIn(other, theirs));
      const shared = [...new Set(changedIn(one, own))].filter((path) => changed.has(path));
      if (shared.length === 0) return [];

      const files = shared
        .sort()
        .slice(0, REPORT_LIMITS.conflictedFiles)
        .map((path) => ({ path, kind: "untried", symbols: [], hunks: [] }));
      const sides = [sideOf(one, own), sideOf(other, theirs)].sort((a, b) =>
        a.clone.localeCompare(b.clone),
      );
      return toFoundConflict(sides, false, files);
    }),
  );
}

function sideOf(clone: CloneRecord, { path, branch }: Worktree): StoredSide {
  return { clone: clone.id, branch: branch ?? path, worktree: path };
}
