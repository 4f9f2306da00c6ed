import { setImmediate } from "node:timers/promises";
import { unexpired } from "@/lib/messages/expiry";
import { UNRESOLVED } from "@/lib/messages/find-messages";
import { findSessions } from "@/lib/negotiation/store/find-session";
import { summaryOf } from "@/lib/negotiation/views/session";
import type { Plan } from "@/lib/plan/plan";
import { readPlan } from "@/lib/plan/read-plan";
import { type Room, toRoomView } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import type { RoomCard } from "./overview";

interface Figures {
  readonly id: string;
  readonly memories: number;
  readonly active_at: Date;
  readonly session_id: string | null;
}

export async function readRoomCards(hall: Hall, rooms: readonly Room[]): Promise<RoomCard[]> {
  const figures = await readFigures(hall);
  const sessionIds = figures.flatMap(({ session_id }) => session_id ?? []);
  const sessions = await findSessions(hall, { id: { in: sessionIds } });
  const ledger = await hall.db.prisma.message.groupBy({
    by: ["roomId", "kind"],
    where: {
      roomId: { in: rooms.map(({ id }) => id) },
      status: { in: UNRESOLVED },
      ...unexpired(),
    },
    _count: true,
  });

  const cards: RoomCard[] = [];
  for (const room of rooms) {
    const own = figures.find(({ id }) => id === room.id);
    const session = sessions.find(({ id }) => id === own?.session_id);
    const open = (kind: string): number =>
      ledger.find((group) => group.roomId === room.id && group.kind === kind)?._count ?? 0;
    const plan = await readPlanIfAble(hall, room);
    cards.push({
      ...toRoomView(room),
      title: plan?.title ?? null,
      open_tasks: plan?.open_count ?? 0,
      done_tasks: plan?.done_count ?? 0,
      open_concerns: open("concern"),
      open_actions: open("action"),
      memories: own?.memories ?? 0,
      active_at: (own?.active_at ?? room.createdAt).toISOString(),
      session: session ? summaryOf(session) : null,
    });
    await setImmediate();
  }
  return cards;
}

/** Each part is answered from an index, however many messages a room has. */
function readFigures(hall: Hall): Promise<Figures[]> {
  return hall.db.prisma.$queryRaw<Figures[]>`
    SELECT
      rooms.id::text,
      (SELECT count(*)::int FROM memories WHERE room_id = rooms.id) AS memories,
      greatest(
        rooms.created_at,
        (SELECT created_at FROM messages WHERE room_id = rooms.id ORDER BY seq DESC LIMIT 1),
        (SELECT max(updated_at) FROM memories WHERE room_id = rooms.id)
      ) AS active_at,
      (SELECT id::text FROM sessions WHERE room_id = rooms.id ORDER BY created_at DESC LIMIT 1)
        AS session_id
    FROM rooms`;
}

/** One unreadable folder, or a room deleted this instant, must not take every card with it. */
export function readPlanIfAble(hall: Hall, room: Room): Promise<Plan | undefined> {
  return readPlan(hall, room).catch(() => undefined);
}
