import type { Mediation, Situation } from "@/lib/modules/sessions";
import { Dice } from "./dice";

/** No mediator: a random opening that stands until someone counters, and turns in rotation. */
export function rotateCounters({
  agenda,
  seats,
  rounds,
  settledOffer,
  seed,
}: Situation): Mediation {
  return {
    kind: "offer",
    offer: settledOffer ?? rounds.at(-1)?.offer ?? new Dice(seed).offer(agenda),
    mayCounter: seats[rounds.length % seats.length]?.handle,
  };
}
