import type { Queries } from "@/lib/db/database";
import type { SessionEvent } from "@/lib/negotiation/machine/events";
import { activeHandles, latestRound, pendingReplies } from "@/lib/negotiation/machine/select";
import type { Offer } from "@/lib/negotiation/mediator/situation";
import { findSeat, preferencesOf } from "@/lib/negotiation/store/seat-secrets";
import type { StoredSession } from "@/lib/negotiation/store/stored-session";
import { answerRound } from "../hosted/answer-round";
import { describeRevision } from "../hosted/describe-revision";
import { firstOffers } from "../hosted/first-offers";
import { sceneOf } from "../hosted/scene-of";
import { awaitedSeats, isDriven } from "../machine/select";
import { findSharedSlots } from "../plans/shared-time";
import type { Brief } from "../schemas/brief";
import { addToFeed, readVault } from "./vault";

/** The next events that follow from the vaults alone. They commit with the change that led to them. */
export async function followUp(db: Queries, stored: StoredSession): Promise<SessionEvent[]> {
  switch (stored.session.phase) {
    case "offering":
      return offerFromBrief(db, stored);
    case "comparing":
      return [{ type: "compared", sharedSlots: await compareTimes(db, stored) }];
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
    const { brief } = await readVault(db, stored, handle);
    turns.push({ handle, offer: firstOffers(sceneOf(stored.session, handle, brief)) });
  }
  const turn = turns.find(({ offer }) => offer[0]?.effort === "low") ?? turns[0];
  if (!turn) return [];
  await addToFeed(db, stored, turn.handle, ...describeRevision(turn));
  return [
    { type: "offers", ...turn },
    { type: "ready", handle: turn.handle },
  ];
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
