import type { Board, BoardIssue } from "./board";
import { countObjectors, type Menu } from "./menu";
import { type Effort, findOverlap } from "./overlap";
import type { Rule } from "./points";
import { bestOn } from "./pool-rules";
import type { Profile } from "./profile";

const EFFORT = 500_000;

/** The issues on which every option is some seat's `never`. */
export function findBlockedIssues(board: Board, profiles: readonly Profile[]): BoardIssue[] {
  return board.issues.filter(({ ids }) => ids.every((id) => countObjectors(id, profiles) > 0));
}

/**
 * For rules that no offer meets: the issues that belong to a smallest set which would still rule
 * out a deal if each seat had its own way on all the others. Once the effort is spent, an issue is
 * named rather than cleared.
 */
export function findConflictingIssues(
  board: Board,
  menu: Menu,
  rules: readonly Rule[],
): BoardIssue[] {
  const hopeless = rules.filter(({ best, minimum }) => best < minimum);
  if (hopeless.length > 0) return board.issues.filter((issue) => isScoredBy(hopeless, issue));

  const effort: Effort = { left: EFFORT };
  const stillConflict = (kept: readonly BoardIssue[]): boolean => {
    const granted = board.issues.filter((issue) => !kept.includes(issue)).map(({ ids }) => ids);
    const rest = menu.filter((_, index) => kept.some((issue) => issue === board.issues[index]));
    if (effort.left < 0) return false;
    const eased = rules.map((rule) => ({
      ...rule,
      minimum: rule.minimum - bestOn(granted, rule.table),
    }));
    return findOverlap(rest, eased, effort) === "none";
  };

  const suspects = board.issues.filter((issue) => isScoredBy(rules, issue));
  const named = new Set<BoardIssue>();
  for (const suspect of suspects) {
    if (named.has(suspect)) continue;
    // Clearing the suspect last finds a smallest set that holds it, if the others allow one.
    let core = [...suspects.filter((issue) => issue !== suspect), suspect];
    for (const issue of core) {
      const without = core.filter((other) => other !== issue);
      if (stillConflict(without)) core = without;
    }
    for (const issue of core) named.add(issue);
  }
  return suspects.filter((issue) => named.has(issue));
}

function isScoredBy(rules: readonly Rule[], { ids }: BoardIssue): boolean {
  return rules.some(({ scored }) => ids.some((id) => scored.has(id)));
}
