import { clip, oneLine } from "@/lib/text/one-line";
import type { Offer } from "../mediator/situation";
import { MAX_OPTION_LENGTH } from "../schemas/offer";
import { addPair, type Agenda, findPair, isWithinLimits, type Pair } from "./agenda";
import { readPairs } from "./read-pairs";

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

/** The agenda of a session that was given none. */
export function deriveAgenda(seats: readonly Statement[]): {
  agenda: Agenda;
  agendaSource: AgendaSource;
} {
  const named = seats
    .flatMap(({ intent = "" }) => readPairs(intent))
    .reduce(addIfRoom, agendaOfPositions(seats));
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
