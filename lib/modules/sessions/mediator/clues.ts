import {
  type Board,
  holdsAny,
  isComplete,
  keyOf,
  type OptionId,
  type PartialPicks,
  type Picks,
  toPicks,
} from "./board";
import type { PastRound, Seat } from "./situation";

/** That a seat values one thing above another. */
export interface Clue {
  readonly higher: Side;
  readonly lower: Side;
  /** The chance that it says nothing about the seat: a slip, a change of mind, a tactic. */
  readonly lapse: number;
}

export type Side = PartialPicks | "threshold";

const LAPSE_IN_A_VOTE = 0.04;
const LAPSE_IN_READING_A_COUNTER = 0.1;
/** Learning costs the cube of this. */
const MOST_CLUES = 64;

/** What a seat's answers tell. If there are too many clues, the surest and latest are kept. */
export function gatherClues(
  board: Board,
  votes: readonly Vote[],
  never: ReadonlySet<OptionId>,
): Clue[] {
  const latestFirst = votes.toReversed();
  const sources = [
    readVerdicts(latestFirst),
    ...latestFirst.map((vote) => readCounter(board, vote)),
  ];
  const clues: Clue[] = [];
  for (const source of sources) {
    for (const clue of source) {
      if (clues.length === MOST_CLUES) return clues;
      if (isTelling(clue.higher, never) && isTelling(clue.lower, never)) clues.push(clue);
    }
  }
  return clues;
}

/** A `never` explains an answer by itself, and an offer on a replaced agenda is beside the point. */
function isTelling(side: Side, never: ReadonlySet<OptionId>): boolean {
  return side === "threshold" || (side.some((id) => id !== undefined) && !holdsAny(side, never));
}

/** Only a seat's latest word on an offer counts, and to propose an offer is to accept it. */
function* readVerdicts(latestFirst: readonly Vote[]): Generator<Clue> {
  const judged = new Set<string>();
  for (const vote of latestFirst) {
    const proposed = vote.counter ? [{ offer: vote.counter.offer, accepted: true }] : [];
    for (const { offer, accepted } of [...proposed, vote]) {
      if (!judged.has(keyOf(offer))) yield verdict(offer, accepted, LAPSE_IN_A_VOTE);
      judged.add(keyOf(offer));
    }
  }
}

/**
 * A seat that counters tends to change no more than it must, to pick what it likes for the issues
 * that it changes, and to change those where it gains most.
 */
function* readCounter(board: Board, { offer, counter }: Vote): Generator<Clue> {
  if (!counter || !isComplete(offer) || !isComplete(counter.offer)) return;
  const wanted = counter.offer;
  const lapse = LAPSE_IN_READING_A_COUNTER;
  const isUntried = (rival: Picks): boolean => !counter.tabled.has(keyOf(rival));
  const beaten = (picks: Picks, issue: number): Clue[] =>
    variantsOf(board, picks, issue)
      .filter(isUntried)
      .map((rival) => ({ higher: wanted, lower: rival, lapse }));

  const changed = [...offer.entries()].filter(([issue, id]) => id !== wanted[issue]);
  const kept = [...offer.keys()].filter((issue) => offer[issue] === wanted[issue]);
  const smallerSteps = changed.map(([issue, id]) => wanted.with(issue, id));

  for (const step of smallerSteps.filter(isUntried)) yield verdict(step, false, lapse);
  for (const [issue] of changed) yield* beaten(wanted, issue);
  for (const issue of kept) for (const step of smallerSteps) yield* beaten(step, issue);
}

function verdict(offer: PartialPicks, accepted: boolean, lapse: number): Clue {
  return accepted
    ? { higher: offer, lower: "threshold", lapse }
    : { higher: "threshold", lower: offer, lapse };
}

function variantsOf(board: Board, picks: Picks, issue: number): Picks[] {
  const others = board.issues[issue]?.ids.filter((id) => id !== picks[issue]) ?? [];
  return others.map((id) => picks.with(issue, id));
}

/** One answer of one seat, in the terms of today's agenda. */
export interface Vote {
  readonly offer: PartialPicks;
  readonly accepted: boolean;
  readonly counter?: {
    readonly offer: PartialPicks;
    /** The keys of the offers tabled until then, which a seat would not propose again. */
    readonly tabled: ReadonlySet<string>;
  };
}

/** Oldest first. */
export function readVotes(board: Board, rounds: readonly PastRound[], seat: Seat): Vote[] {
  const tabled = new Set<string>();
  return rounds.flatMap((round): Vote[] => {
    const offer = toPicks(board, round.offer);
    tabled.add(keyOf(offer));
    const answer = round.answers.find(({ handle }) => handle === seat.handle);
    if (!answer) return [];
    const vote = { offer, accepted: answer.action === "accept" };
    if (answer.action !== "counter_offer") return [vote];
    return [{ ...vote, counter: { offer: toPicks(board, answer.offer), tabled: new Set(tabled) } }];
  });
}
