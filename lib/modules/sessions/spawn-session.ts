import { type Room, roomChannel } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import { foldName } from "@/lib/platform/text/names";
import { oneLine } from "@/lib/platform/text/one-line";
import { type Agenda, isSameAgenda, readFixedAgenda } from "./agenda/agenda";
import { attachEvent } from "./attach";
import { titleOf, topicOf } from "./machine/select";
import { createSession, type Setup } from "./machine/session";
import type { spawnSession } from "./operations";
import type { SessionsContext } from "./service";
import { applyEvent, insertSession, withSessions } from "./store/change-session";
import { findLatest } from "./store/find-session";
import type { StoredSession } from "./store/stored-session";
import { readTable } from "./table/read-table";

export async function spawn(
  context: SessionsContext,
  room: Room,
  input: ParsedInputOf<typeof spawnSession>,
  { handle }: Caller,
): Promise<OutputOf<typeof spawnSession>> {
  const defaults = context.settings.negotiation;
  const setup: Setup = {
    rules: {
      ...defaults,
      n_steps: input.n_steps ?? defaults.n_steps,
      join_window_s: input.join_window_s ?? defaults.join_window_s,
    },
    talkRules: context.settings.talk,
    table: readTable(input),
    topic: input.topic ?? undefined,
    openedBy: handle,
    agenda: readFixedAgenda(input.issues ?? {}),
    expect: input.expect ?? [],
  };
  const attach = await attachEvent(context, room, handle, input);
  await finishEnding(context, room);

  return withSessions(context, room, async (tx) => {
    const live = await findLatest(tx.db, roomChannel(room), { isLive: true });
    if (live) requireSameDecision(live, setup);
    const stored = live ?? (await insertSession(tx, room, createSession(setup, Date.now())));
    if (!stored.session.outcome) await applyEvent(tx, stored, attach);
    const { id, shortId, channel } = stored;
    return {
      session_room: channel.name,
      coordination_session_id: id,
      short_id: shortId,
      parent: room.name,
      created: !live,
    };
  });
}

/** A session that is only writing its records must not stand in the way of the next. */
export async function finishEnding(context: SessionsContext, room: Room): Promise<void> {
  const live = await findLatest(context.db.prisma, roomChannel(room), { isLive: true });
  if (live?.session.outcome) await context.sessions.settle(live);
}

function requireSameDecision(live: StoredSession, { topic, table, agenda = [] }: Setup): void {
  const { session, channel } = live;
  const isOtherAgenda = table
    ? !isSameAgenda(needsOf({ table }), needsOf(session))
    : agenda.length > 0 && !isSameAgenda(agenda, session.agenda);
  const isOtherTopic = topic !== undefined && foldName(topic) !== foldName(topicOf(session) ?? "");
  if (!isOtherAgenda && !isOtherTopic) return;
  throw new HallError(
    "conflict",
    `${channel.name} is live, on “${oneLine(titleOf(session))}”, with another ${isOtherAgenda ? "agenda" : "topic"}. A room has one live session: join that one ("session join"), wait for it to end, or abort it.`,
    { code: "session_live", session_room: channel.name, coordination_session_id: live.id },
  );
}

function needsOf({ table }: Pick<Setup, "table">): Agenda {
  return (table?.needs ?? []).map(({ title }) => ({ name: title, options: [] }));
}
