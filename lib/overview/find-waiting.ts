import type { Message, Prisma } from "@/lib/db/generated/client";
import { unexpired } from "@/lib/messages/expiry";
import { UNRESOLVED } from "@/lib/messages/find-messages";
import { findSessions } from "@/lib/negotiation/store/find-session";
import { detailOf } from "@/lib/negotiation/views/session";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import type { Overview, WaitingItem } from "./overview";
import { waitingInPlans } from "./waiting-in-plans";
import { waitingInSessions } from "./waiting-in-sessions";

/** How long something waits that has no status with which to close it. */
const NEWS_MS = 86_400_000;
const MOST_LISTED = 100;
const EXCERPT_LENGTH = 280;

export async function findWaiting(
  hall: Hall,
  rooms: readonly Room[],
  handle: string | undefined,
): Promise<Pick<Overview, "waiting" | "more_waiting">> {
  const names = new Map(rooms.map(({ id, name }) => [id, name]));
  const roomId = { in: [...names.keys()] };
  const lately = { gte: new Date(Date.now() - NEWS_MS) };

  const live = await findSessions(hall, { roomId, isLive: true });
  const ended = await findSessions(
    hall,
    { roomId, isLive: null, createdAt: lately },
    { take: MOST_LISTED },
  );
  const inSessions = waitingInSessions([...live, ...ended].map(detailOf), handle);

  const where = { roomId, AND: [unexpired(), { OR: messagesFor(handle, lately) }] };
  const { message } = hall.db.prisma;
  const rows = await message.findMany({ where, orderBy: { seq: "desc" }, take: MOST_LISTED });
  const total = rows.length < MOST_LISTED ? rows.length : await message.count({ where });
  const inMessages = rows.map((row) => toWaitingItem(row, names.get(row.roomId) ?? row.channel));

  const tasks = handle === undefined ? [] : await waitingInPlans(hall, rooms, handle);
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
