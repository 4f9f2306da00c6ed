import { HallError } from "@/lib/errors/hall-error";
import { findName, findNearMiss } from "@/lib/text/names";
import type { Issue, Offer } from "../mediator/situation";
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
