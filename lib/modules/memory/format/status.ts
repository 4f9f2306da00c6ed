import { valuesOf } from "./frontmatter";
import { decodeTarget, findLinks, withoutFences } from "./links";
import type { Fields } from "./yaml-block";

/** What a note says of its place among decisions. Each name is a link's target, as typed. */
export interface Status {
  /** Empty where it says that it is superseded, but not by what. */
  readonly replacedBy?: string;
  readonly replaces: readonly string[];
}

export const REPLACED_BY_FIELDS = ["supersededby", "supercededby", "replacedby", "obsoletedby"];
const REPLACES_FIELDS = ["supersedes", "supercedes", "replaces", "obsoletes"];

/** A status is near the top of a note, or was added at its end. */
const LINES_READ = { first: 300, last: 30 };
const MAX_LINE_LENGTH = 1000;
const MAX_NAME_LENGTH = 500;
const MAX_REPLACED = 64;

const SUPERSEDED = "super[sc]ee?ded";
const ITSELF = String.raw`this (?:adr|rfc|decision(?: record)?|record|document|note|page|proposal)`;
const WHEN = String.raw`(?: (?:on|in) [\w ,/-]{0,12}\d)?`;

/** Where a status is expected, a clause that starts so. "Partly superseded" does not. */
const IN_STATUS = new RegExp(
  String.raw`(?:^|[,;.(→—–-] ?)(?:${SUPERSEDED}|replaced|obsoleted?)${WHEN}(?:[ _-]by\b:?(.*)|(?=$| ?[.,;:(\[—–-])(.*))`,
  "i",
);

/** Elsewhere, only a line that can be about nothing but the whole note. */
const IN_PROSE = new RegExp(
  String.raw`^(?:(?:note|warning|update|deprecated)[:.] )?(?:${ITSELF} (?:is|was|has been)(?: now)? (?:${SUPERSEDED}|replaced)|${SUPERSEDED})${WHEN}(?: by\b:?(.*)|[.:]?$)`,
  "i",
);
const REPLACES = new RegExp(String.raw`(?:^(?:${ITSELF} )?|[,;.(] ?)super[sc]edes\b:?(.*)`, "i");
const NOT_IN_FORCE = /^(?:proposed|draft|rejected|withdrawn)/i;
const IN_PART = /\b(?:in part|partly|partially)\b/i;
const NOTHING = /^(?:n\/?a|none|nothing|null|no|false|tbd|[-–—.…]*|\{.*)$/i;

const HEADING = /^(#{1,6}) +(.*)/;
const BULLET = /^[ \t>]*[-*+] /;
const STATUS_LINE = /^status ?[:|] ?(.*)/i;

/** Reads the frontmatter's fields, and the ways in which decision records say it in their text. */
export function readStatus(fields: Fields, body: string): Status {
  const lines = /super[sc]e|replaced|obsolete/i.test(body) ? readLines(body) : undefined;
  const statuses = [...valuesOf(fields, "status").map(plain), ...(lines?.statuses ?? [])];
  const prose = lines?.prose ?? [];

  const declared = valuesOf(fields, ...REPLACED_BY_FIELDS).flatMap(namesInField);
  const stated = [
    ...statuses.flatMap((line) => successorIn(line, IN_STATUS)),
    ...prose.flatMap((line) => successorIn(line, IN_PROSE)),
  ];
  const successors = [...declared, ...stated];

  const replaces = [
    ...valuesOf(fields, ...REPLACES_FIELDS).flatMap(namesInField),
    ...[...statuses, ...prose].flatMap((line) =>
      IN_PART.test(line) ? [] : namesIn(REPLACES.exec(line)?.[1] ?? ""),
    ),
  ];
  const isInForce = !statuses.some((status) => NOT_IN_FORCE.test(status));
  return {
    replacedBy: successors.find(Boolean) ?? successors[0],
    replaces: isInForce ? [...new Set(replaces)].slice(0, MAX_REPLACED) : [],
  };
}

/** The lines that give a status, and those that could speak for the whole note. */
function readLines(body: string): { statuses: string[]; prose: string[] } | undefined {
  const statuses: string[] = [];
  const prose: string[] = [];
  let section = "";
  let statusCount = 0;
  let previous = "";

  const lines = withoutFences(body).split("\n");
  const skipped = Math.max(0, lines.length - LINES_READ.first - LINES_READ.last);
  for (const typed of lines.toSpliced(LINES_READ.first, skipped)) {
    const [, level = "", heading] = HEADING.exec(typed) ?? [];
    const line = plain(heading ?? typed);
    const status = STATUS_LINE.exec(line)?.[1];
    if (level.length > 1 || /^status:?$/i.test(line)) section = line.toLowerCase().replace(":", "");
    if (status !== undefined || /^status:?$/i.test(line)) statusCount += 1;

    const isWrapped = /[\p{L},]$/u.test(previous) && /^\p{Ll}/u.test(line) && !BULLET.test(typed);
    const isAboutNote = !BULLET.test(typed) || /^(?:|links|related.*)$/.test(section);
    if (status !== undefined) statuses.push(status);
    else if (section === "status") statuses.push(line);
    else if (isAboutNote && !isWrapped) prose.push(line);
    previous = heading === undefined ? line : "";
  }

  // A log of several decisions has several statuses, and none of them is the note's.
  return statusCount > 1 ? undefined : { statuses, prose };
}

/** A line without its quote marks, bullet, emphasis, emoji and table borders. */
function plain(line: string): string {
  return line
    .slice(0, MAX_LINE_LENGTH)
    .replace(/\*+|~~.*?~~|\[![a-z]+\]|\p{Extended_Pictographic}\uFE0F?/giu, "")
    .replace(/\s+/g, " ")
    .replace(/^[ >|+_-]+|[ |_]+$/g, "");
}

function successorIn(line: string, pattern: RegExp): string[] {
  const match = IN_PART.test(line) ? null : pattern.exec(line);
  if (!match) return [];

  const [, afterBy, remark = ""] = match;
  if (afterBy !== undefined) return namesIn(afterBy).slice(0, 1);
  if (remark.startsWith(":") && NOTHING.test(remark.slice(1).trim())) return [];
  return [findLinks(remark)[0]?.target ?? ""];
}

/** A field may hold a whole key, with spaces and full stops in it. */
function namesInField(value: string): string[] {
  const isOneName = !/\[|^adr/i.test(value) && !NOTHING.test(value.trim());
  return isOneName ? [toName(value)] : namesIn(value);
}

function namesIn(text: string): string[] {
  const links = findLinks(text).map(({ target }) => target);
  const copied = [...text.matchAll(/\]\(https?:[^\s)]*\/([^\s/)]+)\.md\b/g)];
  const linked = [...links, ...copied.map(([, name = ""]) => decodeTarget(name))];
  if (linked.length > 0) return linked.map(toName);

  const words = text.replace(/\]\([^)]*\)|[`"“”[\]]/g, "").trim();
  const named = words.match(/\b(?:ADR|RFC)[-_ ]?#?\d+|[^\s(]+(?:\/[^\s,;)]+|\.md\b)|^#?\d+\b/gi);
  const names = (named ?? [words]).map((name) => name.replace(/[.,;)]+$/, ""));
  return NOTHING.test(words.replace(/\.$/, "")) ? [] : names.map(toName);
}

function toName(text: string): string {
  return text
    .slice(0, MAX_NAME_LENGTH)
    .replace(/\p{Cc}/gu, " ")
    .toWellFormed()
    .trim();
}
