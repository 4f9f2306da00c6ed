import type { Conflict } from "@/lib/git/forecast";
import { branchName, describeCheckout, describeConflict } from "@/lib/modules/presence/contract";
import { columns, count } from "@/lib/platform/text/format";
import type { ForecastView } from "./run-forecast";

export function describeWorktrees({ worktrees, base, here }: ForecastView): string[] {
  return columns(
    worktrees.map((worktree) => {
      const { path, branch, agents, files, uncommitted } = worktree;
      const state = describeCheckout({ ...worktree, uncommitted: uncommitted.length });
      return [
        `${path === here ? "*" : "-"} ${branchName(branch ?? path)}${branch ? "" : " (detached)"}`,
        agents.join(", "),
        [
          branch !== null && branch === base && "the base",
          files.length > 0 && count(files.length, "file"),
          state,
        ]
          .filter(Boolean)
          .join(", ") || "no changes",
      ];
    }),
  );
}

/** The caller's own come first, and in those the lines are counted in the caller's files. */
export function describeConflicts(view: ForecastView): string[] {
  const isOwn = (conflict: Conflict): number => Number(ownSideOf(view, conflict) >= 0);
  const local = view.conflicts
    .toSorted((a, b) => isOwn(b) - isOwn(a))
    .map((conflict) => {
      const sides = conflict.branches.map((branch, index) => ({
        branch,
        agents: view.worktrees.find(({ path }) => path === conflict.worktrees[index])?.agents ?? [],
      }));
      return describeConflict({ ...conflict, sides }, Math.max(0, ownSideOf(view, conflict)));
    });
  return [
    ...local,
    ...view.other_clones.map((conflict) => `In two clones: ${describeConflict(conflict)}`),
  ];
}

/** Which side of a conflict the caller's worktree is, or -1. */
export function ownSideOf({ here, worktrees }: ForecastView, conflict: Conflict): number {
  const branch = worktrees.find(({ path }) => path === here)?.branch;
  return conflict.branches.findIndex(
    (name, index) => name === branch || (here !== null && conflict.worktrees[index] === here),
  );
}
