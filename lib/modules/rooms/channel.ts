import type { Context } from "@/lib/platform/context";
import { HallError } from "@/lib/platform/errors/hall-error";
import { requireRoom, type Room } from "./find-room";
import { readDisplayName, toDisplayName } from "./names";

/** Where messages go: a room, or one session in it. */
export interface Channel {
  /** The room's name, or the session's display name. */
  readonly name: string;
  readonly room: Room;
  readonly sessionId?: string;
}

export function roomChannel(room: Room): Channel {
  return { name: room.name, room };
}

export function sessionChannel(room: Room, session: { id: string; shortId: string }): Channel {
  return { name: toDisplayName(room.name, session.shortId), room, sessionId: session.id };
}

export async function requireChannel(context: Context, name: string): Promise<Channel> {
  const { room: roomName = name, shortId } = readDisplayName(name) ?? {};
  const room = await requireRoom(context, roomName);
  if (shortId === undefined) return roomChannel(room);

  const session = await context.db.prisma.session.findUnique({
    where: { roomId_shortId: { roomId: room.id, shortId } },
    select: { id: true, shortId: true },
  });
  if (session) return sessionChannel(room, session);
  throw new HallError(
    "not_found",
    `Room "${room.name}" has no session ${shortId}. List them with "mycelium session ls".`,
    { code: "session_not_found" },
  );
}
