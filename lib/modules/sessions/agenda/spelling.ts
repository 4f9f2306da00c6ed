import type { Issue } from "@/lib/modules/graph/contract";
import { HallError } from "@/lib/platform/errors/hall-error";
import { findName, findNearMiss } from "@/lib/platform/text/names";
import type { Offer, Preferences } from "../mediator/situation";
import type { DeclaredPreferences } from "../schemas/preferences";
import { type Agenda, findIssue, issueNames, type Pair, requireDistinct } from "./agenda";

/** What becomes of a name that the agenda lacks. */
export type NewNames = "refused" | "unless_near_miss" | "allowed";

const ESCAPE = " If you do mean a new one, send it again with allow_new.";

/** The offer in the agenda's spelling, or a refusal that says how to spell it. */
export function spellOffer(agenda: Agenda, offer: Offer, newNames: NewNames): Offer {
  requireDistinct(Object.keys(offer), "issue");
  const pairs = Object.entries(offer).map(([name, option]): Pair => {
    const issue = spellIssue(agenda, name, newNames);
    return [issue.name, spellOption(issue, option, newNames)];
  });
  return Object.fromEntries(pairs);
}

/** A new issue comes back with no options. */
export function spellIssue(agenda: Agenda, name: string, newNames: NewNames): Issue {
  const issue = findIssue(agenda, name);
  if (issue) return issue;
  const valid = issueNames(agenda);
  vetNewName(name, valid, newNames, {
    problem: `"${name}" is not an issue on the agenda.`,
    fields: { code: "unknown_issue", valid_keys: valid },
  });
  return { name, options: [] };
}

export function spellOption(issue: Issue, name: string, newNames: NewNames): string {
  const option = findName(name, issue.options);
  if (option !== undefined) return option;
  vetNewName(name, issue.options, newNames, {
    problem: `"${name}" is not an option of ${issue.name}.`,
    fields: { code: "unknown_option", issue: issue.name, valid_options: issue.options },
  });
  return name;
}

function vetNewName(
  name: string,
  valid: readonly string[],
  newNames: NewNames,
  { problem, fields }: { problem: string; fields: HallError["fields"] },
): void {
  if (newNames === "allowed") return;
  const likely = findNearMiss(name, valid);
  if (newNames === "unless_near_miss" && likely === undefined) return;
  const guess = likely === undefined ? "" : ` Did you mean "${likely}"?`;
  const next = newNames === "refused" ? ` Use one of: ${valid.join(", ")}.` : ESCAPE;
  throw new HallError("invalid", problem + guess + next, { ...fields, did_you_mean: likely });
}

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
