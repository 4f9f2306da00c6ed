import { HallError } from "@/lib/errors/hall-error";
import type { OutputOf, ParsedInputOf } from "@/lib/operations/define";
import { roomChannel } from "@/lib/rooms/channel";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { readTable } from "@/lib/table/read-table";
import { foldName } from "@/lib/text/names";
import { type Agenda, isSameAgenda, readFixedAgenda } from "./agenda/agenda";
import { topicOf } from "./machine/select";
import { createSession, type Setup } from "./machine/session";
import type { spawnSession } from "./operations";
import { insertSession, withSessions } from "./store/change-session";
import { findLatest } from "./store/find-session";
import type { StoredSession } from "./store/stored-session";

export async function spawn(
  hall: Hall,
  room: Room,
  input: ParsedInputOf<typeof spawnSession>,
): Promise<OutputOf<typeof spawnSession>> {
  const defaults = hall.settings.negotiation;
  const setup: Setup = {
    rules: {
      ...defaults,
      n_steps: input.n_steps ?? defaults.n_steps,
      join_window_s: input.join_window_s ?? defaults.join_window_s,
    },
    talkRules: hall.settings.talk,
    table: readTable(input),
    topic: input.topic ?? undefined,
    agenda: readFixedAgenda(input.issues ?? {}),
    expect: input.expect ?? [],
  };
  await finishEnding(hall, room);

  return withSessions(hall, room, async (tx) => {
    const live = await findLatest(tx.db, roomChannel(room), { isLive: true });
    if (live) requireSameDecision(live, setup);
    const { id, shortId, channel } =
      live ?? (await insertSession(tx, room, createSession(setup, Date.now())));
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
export async function finishEnding(hall: Hall, room: Room): Promise<void> {
  const live = await findLatest(hall.db.prisma, roomChannel(room), { isLive: true });
  if (live?.session.outcome) await hall.negotiation.settle(live);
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
    `${channel.name} is live, with another ${isOtherAgenda ? "agenda" : "topic"}. A room has one live session: join that one, wait for it to end, or abort it.`,
    { code: "session_live", session_room: channel.name, coordination_session_id: live.id },
  );
}

function needsOf({ table }: Pick<Setup, "table">): Agenda {
  return (table?.needs ?? []).map(({ title }) => ({ name: title, options: [] }));
}
