import type { Conflict } from "@/lib/git/forecast";
import { isOfBaseConflict } from "@/lib/modules/presence/contract";
import type { Cli } from "../cli";
import { ownSideOf } from "./describe-forecast";
import type { ForecastView } from "./run-forecast";
import { callForNotices } from "./site";

/** For a command that tells of a conflict with the base in its own words. */
export function skipBaseConflictNotice(cli: Cli): void {
  cli.isRedundant = isOfBaseConflict;
}

/** The caller's conflict with the base. Its notice is taken now, or the next command would repeat it. */
export async function takeBaseConflict(
  cli: Cli,
  view: ForecastView,
): Promise<Conflict | undefined> {
  const conflict = view.conflicts.find(
    (one) => one.worktrees.includes(null) && one.worktrees[ownSideOf(view, one)],
  );
  if (conflict) await callForNotices(cli);
  return conflict;
}
