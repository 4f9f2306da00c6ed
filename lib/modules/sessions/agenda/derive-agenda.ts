import { clip, oneLine } from "@/lib/platform/text/one-line";
import type { Offer } from "../mediator/situation";
import { MAX_ISSUE_LENGTH, MAX_OPTION_LENGTH } from "../schemas/offer";
import { addPair, type Agenda, findPair, isWithinLimits, type Pair } from "./agenda";
import { type Attachments, NO_ATTACHMENTS } from "./attachments";

/** The stand-in issue of a session whose seats named none. */
export const APPROACH = "approach";

const NOTHING_PROPOSED = "to be proposed";

export type AgendaSource = "spawn" | "positions" | "sentences";

/** What a seat says in public when it joins. */
export interface Statement {
  readonly intent?: string;
  readonly position?: Offer;
  /** The position that a model found in `intent`. */
  readonly implied?: Offer;
}

/** The agenda of a session that was given none. To describe an option or give it work proposes it. */
export function deriveAgenda({
  seats,
  attachments = NO_ATTACHMENTS,
}: {
  seats: readonly Statement[];
  attachments?: Attachments;
}): {
  agenda: Agenda;
  agendaSource: AgendaSource;
} {
  const attached = [...attachments.descriptions, ...attachments.tasks];
  const named = [
    ...seats.flatMap(({ intent = "" }) => readPairs(intent)),
    ...attached.map(({ issue, option }): Pair => [issue, option]),
  ].reduce(addIfRoom, agendaOfPositions(seats));
  if (named.length > 0) return { agenda: named, agendaSource: "positions" };

  const sentences = seats.flatMap(sentencePair).reduce(addPair, []);
  const agenda =
    sentences.length > 0 ? sentences : [{ name: APPROACH, options: [NOTHING_PROPOSED] }];
  return { agenda, agendaSource: "sentences" };
}

export function agendaOfPositions(seats: readonly Statement[]): Agenda {
  return seats.flatMap(({ position = {} }) => Object.entries(position)).reduce<Agenda>(addPair, []);
}

/** A seat's favourite on each issue that it spoke of: its `position`, else its first mention. */
export function favouritesOf(seat: Statement, agenda: Agenda): Offer {
  const weakestFirst = [
    ...sentencePair(seat),
    ...Object.entries(seat.implied ?? {}),
    ...readPairs(seat.intent ?? "").reverse(),
    ...Object.entries(seat.position ?? {}),
  ];
  const known = weakestFirst.map((pair) => findPair(agenda, pair));
  return Object.fromEntries(known.filter((pair) => pair !== undefined));
}

function sentencePair({ intent = "" }: Statement): Pair[] {
  const sentence = clip(oneLine(intent), MAX_OPTION_LENGTH);
  return sentence === "" ? [] : [[APPROACH, sentence]];
}

/** Prose is never refused, so what it names past the limits is left in the prose. */
export function addIfRoom(agenda: Agenda, pair: Pair): Agenda {
  const grown = addPair(agenda, pair);
  return isWithinLimits(grown) ? grown : agenda;
}

/** A key starts a word, which leaves out query strings and `--flag=value`. */
const PAIR =
  /(?<=^|[\s,;:([{`"“*])([\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*)=(?!=)(?:"([^"]*)"|'([^']*)'|((?:[^\s,;`"”，；]|(?<=\d),(?=\d{3}))+))/gu;

/** Far more than an agenda has issues. Past it the text is a pasted file, not a position. */
const MAX_PAIRS = 128;

const CLOSING_PUNCTUATION = /[.!?:*)\]}。]{1,8}$/u;

/** The `issue=value` pairs in a seat's text. A value with spaces goes in quotes. */
export function readPairs(text: string): Pair[] {
  return [...oneLine(text).matchAll(PAIR)]
    .slice(0, MAX_PAIRS)
    .map(([, issue = "", doubleQuoted, singleQuoted, bare = ""]): Pair => {
      const option = doubleQuoted ?? singleQuoted ?? bare.replace(CLOSING_PUNCTUATION, "");
      return [issue, option.trim()];
    })
    .filter(
      ([issue, option]) =>
        option !== "" && issue.length <= MAX_ISSUE_LENGTH && option.length <= MAX_OPTION_LENGTH,
    );
}
