import type { Queries } from "@/lib/db/database";
import type { Caller } from "@/lib/operations/caller";
import type { OutputOf, ParsedInputOf } from "@/lib/operations/define";
import type { Channel } from "@/lib/rooms/channel";
import type { Hall } from "@/lib/runtime/hall";
import { readPublicKey } from "@/lib/table/signing/keys";
import { stateOf } from "./machine/select";
import { createSession } from "./machine/session";
import type { joinSession } from "./operations";
import { checkPreferences } from "./own-preferences";
import { finishEnding } from "./spawn-session";
import { applyEvent, insertSession, withSessions } from "./store/change-session";
import { findLatest } from "./store/find-session";
import { findSeat, insertSeat, requireKey, writePreferences } from "./store/seat-secrets";
import type { StoredSession } from "./store/stored-session";
import { joinWindowEnd } from "./views/parts";

type Input = ParsedInputOf<typeof joinSession>;

export async function takeSeat(
  hall: Hall,
  channel: Channel,
  input: Input,
  caller: Caller,
): Promise<OutputOf<typeof joinSession>> {
  const { room } = channel;
  const handle = input.agent_handle;
  await finishEnding(hall, room);

  const { stored, seat } = await withSessions(hall, room, async (tx) => {
    const found = await findLatest(tx.db, channel, channel.sessionId ? {} : { isLive: true });
    const setup = { rules: hall.settings.negotiation, talkRules: hall.settings.talk };
    const open = found ?? (await insertSession(tx, room, createSession(setup, Date.now())));
    const stored = await applyEvent(tx, open, {
      type: "join",
      handle,
      intent: input.intent || undefined,
      position: input.position ?? undefined,
      allowNew: input.allow_new ?? undefined,
      kind: caller.door,
      publicKey: input.public_key ? readPublicKey(input.public_key) : undefined,
      isPerson: caller.isPerson,
    });
    return { stored, seat: await keepSecrets(tx.db, stored, input, caller) };
  });
  await hall.negotiation.settle(stored);

  const { session } = stored;
  return {
    id: seat.id,
    coordination_session_id: stored.id,
    session_room: stored.channel.name,
    short_id: stored.shortId,
    agent_handle: handle,
    intent: session.seats.find((seated) => seated.handle === handle)?.intent ?? null,
    seat_key: seat.key,
    state: stateOf(session),
    join_window_ends_at: joinWindowEnd(session),
  };
}

async function keepSecrets(
  db: Queries,
  { id, session }: StoredSession,
  { agent_handle: handle, preferences }: Input,
  caller: Caller,
): Promise<{ id: string; key?: string }> {
  if (preferences) checkPreferences(session, preferences);
  const seat = await findSeat(db, { sessionId: id, handle });
  if (!seat) return insertSeat(db, { sessionId: id, handle }, preferences);
  if (preferences) {
    requireKey(seat, caller.seatKey);
    await writePreferences(db, seat, preferences);
  }
  return { id: seat.id };
}
