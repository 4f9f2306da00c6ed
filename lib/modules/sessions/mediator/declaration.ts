import { type Board, type BoardIssue, entryFor, idsOf, type OptionId } from "./board";
import { type Points, readPoints, readRule, type Rule } from "./points";
import type { Seat } from "./situation";

/** What a seat said when it joined, less whatever is not on the agenda. */
export interface Declaration {
  readonly points?: Points;
  readonly rule?: Rule;
  readonly never: ReadonlySet<OptionId>;
  readonly issues: readonly DeclaredIssue[];
  /** How many issues it listed as priorities. */
  readonly priorityCount: number;
}

export interface DeclaredIssue {
  readonly ids: readonly OptionId[];
  readonly isScored: boolean;
  /** Best first, and perhaps not complete. A position is a ranking that stops after one. */
  readonly ranking: readonly OptionId[];
  /** The place among the seat's priorities, or -1. */
  readonly priority: number;
}

export function readDeclaration(board: Board, { position, preferences = {} }: Seat): Declaration {
  const points = readPoints(board, preferences);
  const priorities = [...new Set(preferences.priorities)].filter((name) =>
    board.issues.some((issue) => issue.name === name),
  );
  const rankingOf = (issue: BoardIssue): OptionId[] => {
    const ranking = idsOf(issue, entryFor(preferences.ranking, issue.name));
    const favourite = entryFor(position, issue.name);
    return ranking.length > 0 || favourite === undefined ? ranking : idsOf(issue, [favourite]);
  };
  return {
    points,
    rule: readRule(board, preferences),
    never: new Set(
      board.issues.flatMap((issue) => idsOf(issue, entryFor(preferences.never, issue.name))),
    ),
    issues: board.issues.map((issue) => ({
      ids: issue.ids,
      isScored: issue.ids.some((id) => points?.scored.has(id)),
      ranking: rankingOf(issue),
      priority: priorities.indexOf(issue.name),
    })),
    priorityCount: priorities.length,
  };
}

export function ordersOptions(issue: DeclaredIssue): boolean {
  return issue.isScored || issue.ranking.length > 0;
}
