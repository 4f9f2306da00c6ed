import type { Queries } from "@/lib/platform/db/database";
import { spellPreferences } from "../../agenda/spelling";
import type { SessionEvent } from "../../machine/events";
import {
  activeHandles,
  activeSeats,
  latestRound,
  pendingReplies,
  votesOf,
} from "../../machine/select";
import type { Session } from "../../machine/session";
import type { Offer, Preferences } from "../../mediator/situation";
import type { DeclaredPreferences } from "../../schemas/preferences";
import type { ReplyInput } from "../../schemas/reply";
import { findSeat, preferencesOf } from "../../store/seat-secrets";
import type { StoredSession } from "../../store/stored-session";
import { firstOffers } from "../hosted/choose-move";
import { fallbackOffers } from "../hosted/follow-brief";
import { describeFallbacks, describeRevision } from "../hosted/phrases";
import { sceneOf } from "../hosted/scene";
import { requireTable } from "../machine/edit";
import { awaitedSeats, isDriven } from "../machine/select";
import type { Bid } from "../plans/score";
import { findSharedSlots } from "../plans/time";
import type { Brief } from "../schemas/brief";
import { addToFeed, readVault } from "./vault";

/** The next events that follow from the vaults alone. They commit with the change that led to them. */
export async function followUp(db: Queries, stored: StoredSession): Promise<SessionEvent[]> {
  switch (stored.session.phase) {
    case "offering":
      return offerFromBrief(db, stored);
    case "comparing":
      return [{ type: "compared", sharedSlots: await compareTimes(db, stored) }];
    case "planning":
      return [...(await offerFallbacks(db, stored)), { type: "planned" }];
    case "answering":
      return answerFromPreferences(db, stored);
    default:
      return [];
  }
}

/** Those whose people named what they would like go first, and the rest share out what is left. */
async function offerFromBrief(db: Queries, stored: StoredSession): Promise<SessionEvent[]> {
  const turns = [];
  for (const { handle } of awaitedSeats(stored.session).filter(isDriven)) {
    const vault = await readVault(db, stored, handle);
    turns.push({ handle, offer: firstOffers(sceneOf(stored.session, handle, vault)) });
  }
  const turn = turns.find(({ offer }) => offer[0]?.effort === "low") ?? turns[0];
  if (!turn) return [];
  await addToFeed(db, stored, turn.handle, ...describeRevision(turn));
  return [
    { type: "offers", ...turn },
    { type: "ready", handle: turn.handle },
  ];
}

async function offerFallbacks(db: Queries, stored: StoredSession): Promise<SessionEvent[]> {
  const { session } = stored;
  const { offers: standing, history } = requireTable(session);
  const offers: Bid[] = [...standing];
  const events: SessionEvent[] = [];
  for (const { handle } of activeSeats(session).filter(isDriven)) {
    const scene = sceneOf(session, handle, await readVault(db, stored, handle));
    const tradedAway = history.flatMap((moment) =>
      moment.type === "withdraw" && moment.seat === handle ? moment.need : [],
    );
    // To volunteer for what nobody wanted is a part of the talk, and is off with it.
    const offer = fallbackOffers({ ...scene, offers }, tradedAway).filter(
      ({ need }) => session.talkRules.rounds > 0 || standing.some((bid) => bid.need === need),
    );
    offers.push(...offer);
    events.push({ type: "offers", handle, offer });
    await addToFeed(db, stored, handle, ...describeFallbacks(offer));
  }
  return events;
}

async function compareTimes(db: Queries, stored: StoredSession): Promise<readonly string[]> {
  const { slots = [], sharedSlots = [], change } = stored.session.table ?? {};
  if (slots.length === 0 || change) return sharedSlots;
  const briefs: Brief[] = [];
  for (const handle of activeHandles(stored.session)) {
    briefs.push((await readVault(db, stored, handle)).brief ?? {});
  }
  return findSharedSlots(slots, briefs);
}

async function answerFromPreferences(db: Queries, stored: StoredSession): Promise<SessionEvent[]> {
  const { id: sessionId, session } = stored;
  const pending = pendingReplies(session);
  for (const { handle } of session.seats.filter((s) => isDriven(s) && pending.includes(s.handle))) {
    const seat = await findSeat(db, { sessionId, handle });
    const preferences = seat && preferencesOf(seat);
    const suggestion = seat?.suggestedOffer
      ? (JSON.parse(seat.suggestedOffer) as Offer)
      : undefined;
    const reply = preferences && answerRound(session, handle, preferences, suggestion);
    if (!reply) continue;

    const why =
      reply.action === "accept"
        ? "I accepted for you, since another seat had already refused and it could bind nobody"
        : "I refused the offer, which your preferences rule out";
    const text = `Round ${latestRound(session).number}: ${why}.`;
    await addToFeed(db, stored, handle, { kind: "answered", text });
    return [{ type: "reply", handle, reply, byAgent: true }];
  }
  return [];
}

/**
 * A hosted agent's answer to the standing offer, or undefined to leave it to its person. It refuses
 * what they have ruled out, and accepts only in a round that another seat has already refused, so
 * the accept that makes a consensus is always the person's.
 */
function answerRound(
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
