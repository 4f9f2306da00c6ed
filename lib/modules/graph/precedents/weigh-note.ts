import { termsOf } from "@/lib/modules/search";
import { findName } from "@/lib/platform/text/names";
import { clip, oneLine } from "@/lib/platform/text/one-line";
import { isGeneric } from "../generic-words";
import { isMediatorRecord, readChoices } from "../rules/read-agreement";
import { isHeading, readBlocks } from "../rules/read-blocks";
import type { Choice, Issue, Precedent } from "./precedent";

/** What a session is deciding. */
export interface Matter {
  readonly topic: string;
  readonly agenda: readonly Issue[];
  readonly seats: readonly string[];
}

/** A topic, an issue or an option, ready to be looked for. */
interface Name {
  readonly text: string;
  readonly terms: readonly string[];
  /** Without the words that any note might have, such as `high` or `friday`. */
  readonly telling: readonly string[];
}

export interface Bearing {
  readonly precedent: Precedent;
  readonly weight: number;
  readonly failed: Choice[];
}

const MAX_SUMMARY_LENGTH = 240;
const MAX_ABOUT = 5;

/** Says how an earlier note bears on the matter, if it does. */
export function weigherFor({
  topic,
  agenda,
  seats,
}: Matter): (note: EarlierNote) => Bearing | undefined {
  const subject = toName(topic);
  const issues = agenda.map(({ name, options }) => ({
    issue: toName(name),
    // Every record names the seats that took part.
    options: options.filter((option) => !findName(option, seats)).map(toName),
  }));

  return (note) => {
    const gist = readGist(note);
    const kind = note.key.startsWith("failed/") ? "failure" : "decision";
    const isOnTopic = isHeadlined(subject, gist);
    const about = isOnTopic ? [topic] : [];
    const failed: Choice[] = [];
    for (const { issue, options } of issues) {
      const isOnIssue = isHeadlined(issue, gist);
      const named = options.filter((option) =>
        isNamed(option, issue, gist, isOnTopic || isOnIssue),
      );
      const blamed = kind === "failure" && named.length > 0 ? findBlamed(options, gist) : [];
      const concerned = [...(blamed.length > 0 ? blamed : named), ...(isOnIssue ? [issue] : [])];
      about.push(...concerned.map(({ text }) => text));
      failed.push(...blamed.map(({ text }) => ({ issue: issue.text, option: text })));
    }
    if (about.length === 0) return undefined;

    const summary = clip(oneLine(gist.summary), MAX_SUMMARY_LENGTH);
    const distinct = [...new Set(about)].slice(0, MAX_ABOUT).map((text) => clip(text, 80));
    return {
      precedent: { kind, key: note.key, summary, about: distinct },
      weight: about.length + 3 * failed.length,
      failed,
    };
  };
}

function toName(text: string): Name {
  const words = text.split(/[\s_-]+/).filter((word) => !isGeneric(word));
  return { text, terms: termsOf(text), telling: termsOf(words.join(" ")) };
}

function isHeadlined({ telling }: Name, { headline }: Gist): boolean {
  return hasAll(headline, telling);
}

/** An ordinary word counts only in a note on the same subject; `SQLite` counts anywhere. */
function isNamed(option: Name, issue: Name, gist: Gist, isOnSubject: boolean): boolean {
  if (isHeadlined(option, gist) || hasAll(option.telling, gist.keyTelling)) return true;
  if (!hasRun(gist.words, option.terms)) return false;
  if (isOnSubject || hasAll(gist.opening, option.telling)) return true;
  if (option.telling.length === 0) return hasAll(gist.opening, [...issue.terms, ...option.terms]);
  return (
    option.telling.length > 1 ||
    hasAll(gist.names, option.telling) ||
    hasAll(gist.words, issue.telling)
  );
}

/** A failure often names what worked instead, so only the option that it leads with is blamed. */
function findBlamed(options: readonly Name[], gist: Gist): Name[] {
  const byKey = options.filter(
    ({ terms, telling }) => hasAll(gist.key, terms) || hasAll(telling, gist.keyTelling),
  );
  const lead = [...gist.headline, ...gist.opening];
  const placeOf = ({ terms }: Name): number => lead.indexOf(terms[0] ?? "");
  const candidates = byKey.length > 0 ? byKey : options.filter(({ terms }) => hasAll(lead, terms));
  const first = Math.min(...candidates.map(placeOf));
  return candidates.filter((option) => placeOf(option) === first);
}

function hasAll(words: readonly string[], wanted: readonly string[]): boolean {
  return wanted.length > 0 && wanted.every((term) => words.includes(term));
}

function hasRun(words: readonly string[], run: readonly string[]): boolean {
  return (
    run.length > 0 && words.some((_, start) => run.every((term, at) => words[start + at] === term))
  );
}

export interface EarlierNote {
  readonly key: string;
  readonly title: string | null;
  readonly body: string;
}

/** A note's parts, each as the stems of its words. */
export interface Gist {
  readonly summary: string;
  /** The key, without its namespace. */
  readonly key: readonly string[];
  readonly keyTelling: readonly string[];
  /** The key and the title. */
  readonly headline: readonly string[];
  readonly opening: readonly string[];
  readonly words: readonly string[];
  /** The words that are written with a capital or a digit, or as code. */
  readonly names: readonly string[];
}

const NAME = /`[^`]+`|(?<=[\p{L},] )\p{Lu}[\p{L}\d]*|\p{L}+[\p{Lu}\d][\p{L}\d]*/gu;
const CONCLUSION = /^(?:decision|outcome|result|why)/i;

function readGist({ key, title, body }: EarlierNote): Gist {
  const blocks = readBlocks(body);
  const choices = isMediatorRecord(key, body) ? readChoices(blocks) : [];
  const heading = title ?? blocks.find(isHeading)?.text ?? "";
  const name = key.slice(key.indexOf("/") + 1);
  const paragraphs = blocks.filter((block) => !isHeading(block));
  const conclusion = paragraphs.filter(({ section }) => CONCLUSION.test(section));
  const prose = paragraphs.map(({ text }) => text).join("\n");

  const agreed = choices.map(({ issue, chosen }) => `${issue}=${chosen}`).join("; ");
  const weighed = choices.flatMap(({ issue, chosen, rejected }) => [issue, chosen, ...rejected]);
  const told = (conclusion.length > 0 ? conclusion : paragraphs).map(({ text }) => text).join(" ");
  const text = agreed ? weighed.join("\n") : prose;
  return {
    summary: [heading, agreed || told].filter(Boolean).join(": ") || body,
    key: termsOf(name),
    keyTelling: termsOf(
      name
        .split(/[/\s_-]+/)
        .filter((word) => !isGeneric(word))
        .join(" "),
    ),
    headline: termsOf([name, heading, ...choices.map(({ issue }) => issue)].join("\n")),
    opening: termsOf(agreed || (prose.split(/[.!?;]\s|\n/, 1)[0] ?? "")),
    words: termsOf(text),
    names: termsOf(agreed ? text : (prose.match(NAME) ?? []).join(" ")),
  };
}
