import type { Choice } from "@/lib/modules/graph/contract";
import { favouritesOf } from "../agenda/derive-agenda";
import { spellPreferences } from "../agenda/spelling";
import type { Answer, PastRound, Situation } from "../mediator/situation";
import type { DeclaredPreferences } from "../schemas/preferences";
import { adoptOffer } from "./offers";
import { activeSeats, isFixed, settledOffer } from "./select";
import type { Round, Session } from "./session";

/** What the mediator needs to open the next round. Here alone, preferences meet the session. */
export function situationOf(
  session: Session,
  preferences: ReadonlyMap<string, DeclaredPreferences>,
  seed: number,
  avoid: readonly Choice[] = [],
): Situation {
  const settled = settledOffer(session)?.offer;
  const { agenda } = settled ? adoptOffer(session, settled) : session;
  return {
    agenda,
    fixed: isFixed(session),
    seats: activeSeats(session).map((seat) => {
      const position = favouritesOf(seat, agenda);
      const declared = preferences.get(seat.handle);
      return {
        handle: seat.handle,
        position: Object.keys(position).length > 0 ? position : undefined,
        preferences: declared && spellPreferences(agenda, declared),
      };
    }),
    rounds: session.rounds.map(pastRound),
    roundsLeft: session.rules.n_steps - session.rounds.length,
    settledOffer: settled,
    avoid,
    seed,
  };
}

function pastRound({ offer, mayCounter, answers }: Round): PastRound {
  return {
    offer,
    mayCounter,
    answers: answers.map(({ handle, action, offer: counter }): Answer => {
      if (counter) return { handle, action: "counter_offer", offer: counter };
      return { handle, action: action === "accept" ? "accept" : "reject" };
    }),
  };
}
