import { findName } from "@/lib/text/names";
import type { Issue, Preferences } from "../mediator/situation";
import type { DeclaredPreferences } from "../schemas/preferences";
import { type Agenda, findIssue } from "./agenda";
import { spellIssue, spellOption } from "./spell-names";

/** Preferences in the agenda's spelling. What the agenda lacks is left out, never added to it. */
export function spellPreferences(agenda: Agenda, declared: DeclaredPreferences): Preferences {
  const issues = declared.priorities?.flatMap((name) => findIssue(agenda, name)?.name ?? []);
  return {
    scores: spellByIssue(agenda, declared.scores, spellScores),
    minimum: declared.minimum ?? undefined,
    ranking: spellByIssue(agenda, declared.ranking, spellOptions),
    priorities: issues && [...new Set(issues)],
    never: spellByIssue(agenda, declared.never, spellOptions),
  };
}

/** A fixed agenda will never gain a name, so an unknown one is a slip that would go unnoticed. */
export function requireKnownNames(agenda: Agenda, declared: DeclaredPreferences): void {
  const { scores, ranking, never, priorities } = declared;
  const mentions: (readonly [string, readonly string[]])[] = [
    ...Object.entries(scores ?? {}).map(([name, points]) => [name, Object.keys(points)] as const),
    ...Object.entries(ranking ?? {}),
    ...Object.entries(never ?? {}),
    ...(priorities ?? []).map((name) => [name, []] as const),
  ];
  for (const [name, options] of mentions) {
    const issue = spellIssue(agenda, name, "refused");
    for (const option of options) spellOption(issue, option, "refused");
  }
}

function spellByIssue<Value>(
  agenda: Agenda,
  byIssue: Record<string, Value> | null | undefined,
  spell: (issue: Issue, value: Value) => Value,
): Record<string, Value> | undefined {
  if (!byIssue) return undefined;
  const entries = Object.entries(byIssue).flatMap(([name, value]) => {
    const issue = findIssue(agenda, name);
    return issue ? [[issue.name, spell(issue, value)] as const] : [];
  });
  return Object.fromEntries(entries);
}

function spellOptions(issue: Issue, names: string[]): string[] {
  return [...new Set(names.flatMap((name) => findName(name, issue.options) ?? []))];
}

function spellScores(issue: Issue, scores: Record<string, number>): Record<string, number> {
  const entries = Object.entries(scores).flatMap(([name, points]) => {
    const option = findName(name, issue.options);
    return option === undefined ? [] : [[option, points] as const];
  });
  return Object.fromEntries(entries);
}
