import { decisionOf, type Priority, withoutDecision } from "../plan";
import { findMentions, maskCode, type Mention } from "./mentions";

/** What the marks in a task's text say. */
export interface Marks {
  /** Such as `T1`, where one starts the text. */
  readonly label?: string;
  readonly priority: Priority;
  /** Uids and labels, as they are written. */
  readonly after: readonly string[];
  /** From `(done after …)`: it is no work of its own, and is done when those are. */
  readonly isMilestone: boolean;
  /** Named at the start or the end, or after a colon. */
  readonly owners: readonly string[];
  /** Named in mid-sentence, where `@Override` is as likely as an agent. */
  readonly mentioned: readonly string[];
  readonly decision?: string;
}

const UID = "t-[a-z0-9]{5,12}";
const LABEL = String.raw`(?:[a-z]{1,12}-?\d{1,9}|\d{1,9}\.\d{1,9})(?:\.\d{1,9}){0,4}[a-z]?`;
const REFERENCE = `(?:${UID}|${LABEL})`;
const MOST_IN_A_RANGE = 200;

const UID_COMMENT = new RegExp(String.raw` ?<!--[ \t]*(${UID})[ \t]*-->`, "g");
const OPENING_LABEL = new RegExp(String.raw`^[*_[]{0,3}(${LABEL})[*_\]:.)]{0,4}(?=\s|$)`, "i");
const AFTER = new RegExp(
  String.raw` ?\((?:(?:done )?after|depends on|blocked by):? +(${REFERENCE}\b[^()]{0,20000})\)`,
  "gi",
);
const IS_REFERENCE = new RegExp(`^${REFERENCE}$`, "i");
/** Such as `T012-T014`. */
const RANGE = /^([a-z]{1,12}-?)(\d{1,9})(?:[-–]|\.\.)\1(\d{1,9})$/i;
const MILESTONE = /\(done after:? /i;
const PRIORITY = /(?:^| )!(urgent|high|normal|low)(?=[.,;]?(?:\s|$))/gi;
const WORD = /[\p{L}\p{N}`]/u;

/** The uid in a line's comment, and the line without that comment. */
export function splitUid(line: string): { text: string; uid?: string } {
  if (!line.includes("<!--")) return { text: line };
  const { rest, found } = extract(line, UID_COMMENT);
  return { text: rest.trim(), uid: found[0] };
}

export function withUid(text: string, uid: string): string {
  return `${splitUid(text).text} <!-- ${uid} -->`;
}

/** `lines` are those of a task's text, without the uid's comment. */
export function readMarks(lines: readonly string[]): Marks {
  const text = lines.join(" ");
  const priority = extract(text, PRIORITY).found.at(-1)?.toLowerCase() ?? "normal";
  const named = text.includes("@") ? lines.flatMap((line) => placeMentions(plainOf(line))) : [];
  return {
    label: OPENING_LABEL.exec(text)?.[1],
    priority: priority as Priority,
    after: extract(text, AFTER)
      .found.flatMap(wordsOf)
      .filter((word) => IS_REFERENCE.test(word)),
    isMilestone: MILESTONE.test(text),
    owners: named.filter(({ place }) => place !== "sentence").map(({ name }) => name),
    mentioned: named.filter(({ place }) => place === "sentence").map(({ name }) => name),
    decision: decisionOf(text),
  };
}

/** The text without its marks. A name that the sentence needs stays. */
export function titleOf(text: string): string {
  return withoutOwners(plainOf(text)) || text;
}

export function withoutLabel(title: string): string {
  return title.replace(OPENING_LABEL, "").trim();
}

export interface MarkChanges {
  readonly priority?: Priority | null;
  readonly after?: readonly string[] | null;
  /** With `after`. A milestone stays one unless this says otherwise. */
  readonly isMilestone?: boolean;
  readonly owners?: readonly string[] | null;
}

/** Replaces the marks that are given, and leaves the rest of the text as it is. */
export function withMarks(text: string, changes: MarkChanges): string {
  const { priority, after, owners, isMilestone = MILESTONE.test(text) } = changes;
  let rest = text;
  if (priority) rest = extract(rest, PRIORITY).rest;
  if (after) rest = extract(rest, AFTER).rest;
  if (owners) rest = withOwners(rest, owners);
  return [
    rest.trim(),
    priority && priority !== "normal" && `!${priority}`,
    after &&
      after.length > 0 &&
      `(${isMilestone ? "done after" : "after"} ${[...new Set(after)].join(", ")})`,
  ]
    .filter(Boolean)
    .join(" ");
}

function withOwners(text: string, owners: readonly string[]): string {
  const plain = plainOf(text);
  const leaving = new Set(
    placeMentions(plain).flatMap(({ name, place }) => (place === "sentence" ? [] : name)),
  );
  const kept = findMentions(text)
    .filter(({ name }) => leaving.has(name))
    .reduceRight((rest, { start, end }) => rest.slice(0, start).trimEnd() + rest.slice(end), text);
  return [kept.replace(/^[\s:,]+/, ""), ...owners.map((name) => `@${name.replace(/^@/, "")}`)].join(
    " ",
  );
}

/** Without every mark but the names. */
function plainOf(text: string): string {
  // "(after T1 is merged)" says more than the mark does.
  const isOnlyAMark = (list: string): boolean =>
    wordsOf(list).every((word) => IS_REFERENCE.test(word));
  return withoutDecision(extract(extract(text, AFTER, isOnlyAMark).rest, PRIORITY).rest).trim();
}

/** The words of an `after` list, with each range spelt out. */
function wordsOf(list: string): string[] {
  return list.split(/[,;&+\s]+/).flatMap((word) => {
    if (/^(and)?$/i.test(word)) return [];
    const [, prefix, first = "", last = ""] = RANGE.exec(word) ?? [];
    if (!prefix) return word;
    const length = Math.min(MOST_IN_A_RANGE, Number(last) - Number(first) + 1);
    return Array.from(
      { length },
      (_, step) => prefix + String(Number(first) + step).padStart(first.length, "0"),
    );
  });
}

/** Takes a mark out of the text, except where it stands in code. */
function extract(
  text: string,
  mark: RegExp,
  isTaken: (value: string) => boolean = () => true,
): { rest: string; found: string[] } {
  if (text.search(mark) === -1) return { rest: text, found: [] };
  const found: string[] = [];
  let [rest, from] = ["", 0];
  for (const { 0: whole, 1: value = "", index } of maskCode(text).matchAll(mark)) {
    if (!isTaken(value)) continue;
    found.push(value);
    rest += text.slice(from, index);
    from = index + whole.length;
  }
  return { rest: rest + text.slice(from), found };
}

type PlacedMention = Mention & { place: "start" | "end" | "colon" | "sentence" };

function placeMentions(plain: string): PlacedMention[] {
  const placed = findMentions(plain).map((mention): PlacedMention => ({
    ...mention,
    place: plain.endsWith(": ", mention.start) ? "colon" : "sentence",
  }));

  let edge = plain.length;
  for (const mention of placed.toReversed()) {
    if (WORD.test(plain.slice(mention.end, edge))) break;
    if (mention.place === "sentence") mention.place = "end";
    edge = mention.start;
  }
  edge = OPENING_LABEL.exec(plain)?.[0].length ?? 0;
  for (const mention of placed) {
    if (WORD.test(plain.slice(edge, mention.start))) break;
    mention.place = "start";
    edge = mention.end;
  }
  return placed;
}

/** A last name after one of these words is part of the sentence. */
const NEEDS_A_NAME = /(?:^|\s)(?:for|with|to|from|by|of|and|or|ask|tell|the|an?)$|[([:]$/i;

function withoutOwners(plain: string): string {
  if (!plain.includes("@")) return plain;
  const placed = placeMentions(plain);
  const from = plain.startsWith("@") ? placed.findLast(({ place }) => place === "start")?.end : 0;
  const last = placed.find(({ place }) => place === "end");
  const before = plain.slice(0, last?.start).trimEnd();
  const kept = NEEDS_A_NAME.test(before.slice(-8)) ? plain : before;
  return from ? kept.slice(from).replace(/^[\s:,]+/, "") : kept;
}
