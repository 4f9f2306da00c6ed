import { type Board, keyOf, type PartialPicks, toPicks } from "./board";
import type { PastRound, Seat } from "./situation";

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
