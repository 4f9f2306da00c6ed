import * as z from "zod";
import { type Channel, folderOf, requireRoom } from "@/lib/modules/rooms";
import { readDisplayName } from "@/lib/modules/rooms/contract";
import type { Queries } from "@/lib/platform/db/database";
import type { Prisma } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { ParsedInputOf } from "@/lib/platform/operations/define";
import { type Grant, namesInReach } from "@/lib/platform/operations/grant";
import type { listSessions } from "../operations";
import type { SessionSummary } from "../schemas/session";
import type { SessionsContext } from "../service";
import { summaryOf } from "../views/session";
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
  context: SessionsContext,
  where: Prisma.SessionWhereInput,
  page: { take?: number; skip?: number } = {},
): Promise<StoredSession[]> {
  const rows = await context.db.prisma.session.findMany({
    where,
    include: { room: true },
    orderBy: NEWEST_FIRST,
    ...page,
  });
  // The room is read in a query of its own, by which time it may have been deleted.
  return rows
    .filter(({ room }) => room !== null)
    .map(({ room, ...row }) => fromRow({ ...room, dir: folderOf(context, room.name) }, row));
}

/** By id, short id or display name. */
export async function findSession(
  context: SessionsContext,
  reference: string,
  roomName?: string | { in: string[] },
): Promise<StoredSession | undefined> {
  const { room: namedRoom, shortId = reference } = readDisplayName(reference) ?? {};
  const [stored] = await findSessions(
    context,
    {
      ...(z.guid().safeParse(reference).success ? { id: reference } : { shortId }),
      room: { name: namedRoom ?? roomName },
    },
    { take: 1 },
  );
  return stored;
}

export async function requireSession(
  context: SessionsContext,
  reference: string,
  roomName?: string,
): Promise<StoredSession> {
  const stored = await findSession(context, reference, roomName);
  if (stored) return stored;
  throw new HallError(
    "not_found",
    `There is no session ${reference}. List them with "mycelium session ls".`,
    { code: "session_not_found" },
  );
}

export async function listHistory(
  context: SessionsContext,
  { parent_room: roomName, state, limit, offset }: ParsedInputOf<typeof listSessions>,
  { grant }: { grant?: Grant } = {},
): Promise<SessionSummary[]> {
  const room = roomName === undefined ? undefined : await requireRoom(context, roomName);
  const where = {
    roomId: room?.id,
    room: { name: namesInReach(grant) },
    ...(state === "live" ? { isLive: true } : { state }),
  };
  return (await findSessions(context, where, { take: limit, skip: offset })).map(summaryOf);
}

/** Those of every room, newest first. */
export async function listLiveSessions(context: SessionsContext): Promise<SessionSummary[]> {
  return (await findSessions(context, { isLive: true })).map(summaryOf);
}
