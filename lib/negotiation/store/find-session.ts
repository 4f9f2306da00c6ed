import * as z from "zod";
import type { Queries } from "@/lib/db/database";
import type { Prisma } from "@/lib/db/generated/client";
import { HallError } from "@/lib/errors/hall-error";
import type { Channel } from "@/lib/rooms/channel";
import { readDisplayName } from "@/lib/rooms/display-name";
import { folderOf } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { fromRow, type StoredSession } from "./stored-session";

const NEWEST_FIRST: Prisma.SessionOrderByWithRelationInput[] = [
  { createdAt: "desc" },
  { id: "desc" },
];

/** The session that a channel names, else its room's latest, which is the live one if any is. */
export async function findLatest(
  db: Queries,
  { room, sessionId }: Channel,
  where: Prisma.SessionWhereInput = {},
): Promise<StoredSession | undefined> {
  const row = await db.session.findFirst({
    where: { ...where, roomId: room.id, id: sessionId },
    orderBy: [{ isLive: { sort: "desc", nulls: "last" } }, ...NEWEST_FIRST],
  });
  return row ? fromRow(room, row) : undefined;
}

export async function requireLatest(db: Queries, channel: Channel): Promise<StoredSession> {
  const stored = await findLatest(db, channel);
  if (stored) return stored;
  throw new HallError(
    "conflict",
    `Room "${channel.room.name}" has no session. Open one by joining it.`,
    { code: "no_session" },
  );
}

/** Across rooms, newest first. */
export async function findSessions(
  hall: Hall,
  where: Prisma.SessionWhereInput,
  page: { take?: number; skip?: number } = {},
): Promise<StoredSession[]> {
  const rows = await hall.db.prisma.session.findMany({
    where,
    include: { room: true },
    orderBy: NEWEST_FIRST,
    ...page,
  });
  // The room is read in a query of its own, by which time it may have been deleted.
  return rows
    .filter(({ room }) => room !== null)
    .map(({ room, ...row }) => fromRow({ ...room, dir: folderOf(hall, room.name) }, row));
}

/** By id, short id or display name. */
export async function findSession(
  hall: Hall,
  reference: string,
  roomName?: string | { in: string[] },
): Promise<StoredSession | undefined> {
  const { room: namedRoom, shortId = reference } = readDisplayName(reference) ?? {};
  const [stored] = await findSessions(
    hall,
    {
      ...(z.guid().safeParse(reference).success ? { id: reference } : { shortId }),
      room: { name: namedRoom ?? roomName },
    },
    { take: 1 },
  );
  return stored;
}

export async function requireSession(
  hall: Hall,
  reference: string,
  roomName?: string,
): Promise<StoredSession> {
  const stored = await findSession(hall, reference, roomName);
  if (stored) return stored;
  throw new HallError(
    "not_found",
    `There is no session ${reference}. List them with "mycelium session ls".`,
    { code: "session_not_found" },
  );
}
