import { createHash } from "node:crypto";
import { unexpired, UNRESOLVED } from "@/lib/modules/messages";
import { asAnnounced, mentions, readPlanChanges } from "@/lib/modules/plan";
import { withoutDecision } from "@/lib/modules/plan/contract";
import type { Room } from "@/lib/modules/rooms";
import { detailOf, findSessions } from "@/lib/modules/sessions";
import type { SessionDetail } from "@/lib/modules/sessions/contract";
import type { Message, Prisma } from "@/lib/platform/db/generated/client";
import type { OverviewContext } from "./handlers";
import type { Overview, WaitingItem } from "./operations";
import { readPlanIfAble } from "./read-room-cards";

/** How long something waits that has no status with which to close it. */
const NEWS_MS = 86_400_000;
const MOST_LISTED = 100;
const EXCERPT_LENGTH = 280;

export async function findWaiting(
  context: OverviewContext,
  rooms: readonly Room[],
  handle: string | undefined,
): Promise<Pick<Overview, "waiting" | "more_waiting">> {
  const names = new Map(rooms.map(({ id, name }) => [id, name]));
  const roomId = { in: [...names.keys()] };
  const lately = { gte: new Date(Date.now() - NEWS_MS) };

  const live = await findSessions(context, { roomId, isLive: true });
  const ended = await findSessions(
    context,
    { roomId, isLive: null, createdAt: lately },
    { take: MOST_LISTED },
  );
  const inSessions = waitingInSessions([...live, ...ended].map(detailOf), handle);

  const where = { roomId, AND: [unexpired(), { OR: messagesFor(handle, lately) }] };
  const { message } = context.db.prisma;
  const rows = await message.findMany({ where, orderBy: { seq: "desc" }, take: MOST_LISTED });
  const total = rows.length < MOST_LISTED ? rows.length : await message.count({ where });
  const inMessages = rows.map((row) => toWaitingItem(row, names.get(row.roomId) ?? row.channel));

  const tasks = handle === undefined ? [] : await waitingInPlans(context, rooms, handle);
  const inPlans = tasks.sort(byUrgency).slice(0, MOST_LISTED);

  return {
    waiting: [...inSessions, ...inMessages, ...inPlans].sort(byUrgency),
    more_waiting: total - rows.length + tasks.length - inPlans.length,
  };
}

function messagesFor(
  handle: string | undefined,
  lately: { gte: Date },
): Prisma.MessageWhereInput[] {
  const concerns = { kind: "concern", status: { in: UNRESOLVED } };
  if (handle === undefined) return [concerns];
  return [
    concerns,
    { recipient: handle, kind: "action", status: { in: UNRESOLVED } },
    { recipient: handle, type: { in: ["direct", "delegate"] }, createdAt: lately },
  ];
}

function toWaitingItem(row: Message, room: string): WaitingItem {
  return {
    id: row.id,
    kind: row.kind === "concern" || row.kind === "action" ? row.kind : "message",
    room,
    text: row.content.trim().slice(0, EXCERPT_LENGTH).toWellFormed(),
    handles: [row.sender],
    since: row.createdAt.toISOString(),
  };
}

function byUrgency(a: WaitingItem, b: WaitingItem): number {
  const holdsUp = ({ kind }: WaitingItem): number => Number(kind === "turn" || kind === "stalled");
  return holdsUp(b) - holdsUp(a) || Date.parse(b.since) - Date.parse(a.since);
}

/** The open tasks that name the person, unless another has claimed them. */
async function waitingInPlans(
  context: OverviewContext,
  rooms: readonly Room[],
  handle: string,
): Promise<WaitingItem[]> {
  const items = new Map<string, WaitingItem>();
  for (const room of rooms) {
    const own = ((await readPlanIfAble(context, room))?.tasks ?? []).filter(
      ({ done, claimed_by, text }) =>
        !done && (claimed_by ?? handle) === handle && mentions(text, handle),
    );
    const changes = own.length > 0 ? await readPlanChanges(context, room.name) : [];
    for (const { slug, text } of own) {
      const announced = asAnnounced(text);
      const latest = changes.find(({ tasks }) => tasks.some((task) => task.text === announced));
      // A task's own id changes when lines move.
      const id = `${room.id}:task:${createHash("sha256").update(text).digest("hex").slice(0, 12)}`;
      items.set(id, {
        id,
        kind: "task",
        room: room.name,
        text: withoutDecision(announced),
        handles: [handle],
        slug,
        since: latest?.at ?? room.createdAt.toISOString(),
      });
    }
  }
  return [...items.values()];
}

type Need = Pick<WaitingItem, "kind" | "handles">;

/** `sessions` has each room's newest first. `handle` is the person's own name. */
function waitingInSessions(
  sessions: readonly SessionDetail[],
  handle: string | undefined,
): WaitingItem[] {
  return sessions.flatMap((session) => {
    const room = session.parent_room_name;
    const isLatest = sessions.find((each) => each.parent_room_name === room) === session;
    const need = session.active ? whileLive(session, handle) : onceEnded(session, isLatest);
    if (!need) return [];
    return {
      ...need,
      id: `${session.id}:${need.kind}:${session.stage}:${session.round}`,
      room,
      text: session.topic ?? `Session ${session.short_id}`,
      session: session.short_id,
      since: session.ended_at ?? session.rounds.at(-1)?.opened_at ?? session.created_at,
    };
  });
}

function whileLive(session: SessionDetail, handle: string | undefined): Need | undefined {
  const isPerson = (name: string): boolean =>
    session.seats.find((seat) => seat.handle === name)?.is_person ?? name === handle;
  // In the talk it is a person's agent that is awaited, and never the person.
  const people = session.stage === "talk" ? [] : session.waiting_for.filter(isPerson);
  if (people.length > 0) return { kind: "turn", handles: people };

  const silentBefore = session.rounds.at(-2)?.silent_seats ?? [];
  const silent = session.waiting_for.filter((name) => silentBefore.includes(name));
  return silent.length > 0 ? { kind: "stalled", handles: silent } : undefined;
}

/** A failure stops waiting once the room has tried again, and an abort was somebody's choice. */
function onceEnded(session: SessionDetail, isLatest: boolean): Need | undefined {
  const { outcome, verdict, participants: handles } = session;
  if (verdict === "contested" || verdict === "low_confidence")
    return { kind: "contested", handles };
  const hasFailed = outcome?.broken && outcome.reason !== "aborted";
  return hasFailed && isLatest ? { kind: "failed", handles } : undefined;
}
