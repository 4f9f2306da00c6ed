import type { Channel } from "@/lib/modules/rooms";
import type { Queries } from "@/lib/platform/db/database";
import type { Caller } from "@/lib/platform/operations/caller";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import { attachEvent } from "./attach";
import { stateOf } from "./machine/select";
import { createSession } from "./machine/session";
import type { joinSession } from "./operations";
import { checkPreferences } from "./own-preferences";
import type { SessionsContext } from "./service";
import { finishEnding } from "./spawn-session";
import { applyEvent, insertSession, withSessions } from "./store/change-session";
import { findLatest } from "./store/find-session";
import { findSeat, insertSeat, requireKey, writePreferences } from "./store/seat-secrets";
import type { StoredSession } from "./store/stored-session";
import { readPublicKey } from "./table/signing/keys";
import { joinWindowEnd } from "./views/parts";

type Input = ParsedInputOf<typeof joinSession>;

export async function takeSeat(
  context: SessionsContext,
  channel: Channel,
  input: Input,
  caller: Caller,
): Promise<OutputOf<typeof joinSession>> {
  const { room } = channel;
  const handle = input.agent_handle;
  const attach = await attachEvent(context, room, handle, input);
  await finishEnding(context, room);

  const { stored, seat } = await withSessions(context, room, async (tx) => {
    const found = await findLatest(tx.db, channel, channel.sessionId ? {} : { isLive: true });
    const setup = { rules: context.settings.negotiation, talkRules: context.settings.talk };
    const open = found ?? (await insertSession(tx, room, createSession(setup, Date.now())));
    // Before the join, which may close the window and so draw up the agenda.
    const attached = open.session.phase === "joining" ? await applyEvent(tx, open, attach) : open;
    const stored = await applyEvent(tx, attached, {
      type: "join",
      handle,
      intent: input.intent || undefined,
      position: input.position ?? undefined,
      allowNew: input.allow_new ?? undefined,
      kind: caller.door,
      publicKey: input.public_key ? readPublicKey(input.public_key) : undefined,
      isPerson: caller.isPerson,
      skipsTalk: input.skip_talk ?? undefined,
    });
    return { stored, seat: await keepSecrets(tx.db, stored, input, caller) };
  });
  await context.sessions.settle(stored);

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
