import { setImmediate } from "node:timers/promises";
import { unexpired, UNRESOLVED } from "@/lib/modules/messages";
import { readPlan } from "@/lib/modules/plan";
import type { Plan } from "@/lib/modules/plan/contract";
import { type Room, toRoomView } from "@/lib/modules/rooms";
import { findSessions, summaryOf } from "@/lib/modules/sessions";
import type { OverviewContext } from "./handlers";
import type { RoomCard } from "./operations";

interface Figures {
  readonly id: string;
  readonly memories: number;
  readonly active_at: Date;
  readonly session_id: string | null;
}

export async function readRoomCards(
  context: OverviewContext,
  rooms: readonly Room[],
): Promise<RoomCard[]> {
  const figures = await readFigures(context);
  const sessionIds = figures.flatMap(({ session_id }) => session_id ?? []);
  const sessions = await findSessions(context, { id: { in: sessionIds } });
  const ledger = await context.db.prisma.message.groupBy({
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
    const plan = await readPlanIfAble(context, room);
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
function readFigures(context: OverviewContext): Promise<Figures[]> {
  return context.db.prisma.$queryRaw<Figures[]>`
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
export function readPlanIfAble(context: OverviewContext, room: Room): Promise<Plan | undefined> {
  return readPlan(context, room).catch(() => undefined);
}
