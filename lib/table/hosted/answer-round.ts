import { spellPreferences } from "@/lib/negotiation/agenda/spell-preferences";
import { latestRound, votesOf } from "@/lib/negotiation/machine/select";
import type { Session } from "@/lib/negotiation/machine/session";
import type { Offer, Preferences } from "@/lib/negotiation/mediator/situation";
import type { DeclaredPreferences } from "@/lib/negotiation/schemas/preferences";
import type { ReplyInput } from "@/lib/negotiation/schemas/reply";

/**
 * A hosted agent's answer to the standing offer, or undefined to leave it to its person. It refuses
 * what they have ruled out, and accepts only in a round that another seat has already refused, so
 * the accept that makes a consensus is always the person's.
 */
export function answerRound(
  session: Session,
  handle: string,
  declared: DeclaredPreferences,
  suggestion?: Offer,
): ReplyInput | undefined {
  const round = latestRound(session);
  const preferences = spellPreferences(session.agenda, declared);
  const mayCounter = round.mayCounter === handle;
  if (isRuledOut(round.offer, preferences)) {
    const canCounter = mayCounter && suggestion && !isRuledOut(suggestion, preferences);
    return canCounter ? { action: "counter_offer", offer: suggestion } : { action: "reject" };
  }
  const isLost = votesOf(session, round).some((vote) => vote.action !== "accept");
  return isLost && !mayCounter ? { action: "accept" } : undefined;
}

function isRuledOut(offer: Offer, { never, scores, minimum }: Preferences): boolean {
  const own = <Value>(
    record: Readonly<Record<string, Value>> | undefined,
    key: string,
  ): Value | undefined => (record && Object.hasOwn(record, key) ? record[key] : undefined);
  const pairs = Object.entries(offer);
  if (pairs.some(([issue, option]) => own(never, issue)?.includes(option))) return true;
  const points = pairs.reduce(
    (sum, [issue, option]) => sum + (own(own(scores, issue), option) ?? 0),
    0,
  );
  return scores !== undefined && minimum !== undefined && points < minimum;
}
