import { concept, type Statement } from "../facts";
import type { Block } from "./read-blocks";

const COLUMNS = ["Issue", "Chosen", "Turned down"];
const ACCEPTED = /^(.{1,100}?) accepted\b/;

export interface Choice {
  readonly issue: string;
  readonly chosen: string;
  readonly rejected: readonly string[];
}

/** From the decision record itself, so that a room that was cloned without its database has it too. */
export function readChoices(blocks: readonly Block[]): Choice[] {
  const cells = blocks
    .filter(({ tag, section }) => /^t[hd]$/.test(tag) && section.startsWith("What was "))
    .map(({ text }) => text);
  if (!COLUMNS.every((name, at) => cells[at] === name)) return [];

  const choices: Choice[] = [];
  for (let at = COLUMNS.length; at < cells.length; at += COLUMNS.length) {
    const [issue = "", chosen = "", rejected = ""] = cells.slice(at, at + COLUMNS.length);
    if (chosen.includes(" superseded by ")) continue;
    choices.push({ issue, chosen, rejected: rejected.split("; ").filter(Boolean) });
  }
  return choices;
}

/** The issues of an agreement, what was chosen and turned down, and who accepted it. */
export function readAgreement(blocks: readonly Block[]): Statement[] {
  const choices = readChoices(blocks).flatMap(({ issue, chosen, rejected }): Statement[] => [
    { relation: "settles", to: concept(issue) },
    { relation: "chose", to: concept(chosen) },
    ...rejected.map((option) => ({ relation: "rejected", to: concept(option) })),
    ...[chosen, ...rejected].map((option) => ({
      from: concept(option),
      relation: "option_for",
      to: concept(issue),
    })),
  ]);
  if (choices.length === 0) return [];

  const seats = blocks
    .filter(({ section }) => section === "Who accepted")
    .flatMap(({ text }) => ACCEPTED.exec(text)?.[1] ?? [])
    .map((name): Statement => ({ from: { kind: "agent", name }, relation: "accepted" }));
  return [...choices, ...seats];
}

const WRITTEN_BY_MEDIATOR = /^(?:log\/episodes|l9)\//;
const DECISION_OPENING = /^# .*\n\nSession [0-9a-f]{8}, /;

/** Its sentences are the Hall's own, and recur in every one without being about anything. */
export function isMediatorRecord(key: string, body: string): boolean {
  return WRITTEN_BY_MEDIATOR.test(key) || DECISION_OPENING.test(body);
}
