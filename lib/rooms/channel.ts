import { HallError } from "@/lib/errors/hall-error";
import type { Hall } from "@/lib/runtime/hall";
import { requireRoom, type Room } from "./find-room";

/** Where messages go: a room, or one session in it. */
export interface Channel {
  /** The room's name, or the session's display name. */
  readonly name: string;
  readonly room: Room;
  readonly sessionId?: string;
}

const DISPLAY_NAME = /^([^:]+):session:(.+)$/;

export function roomNameOf(channelName: string): string {
  return DISPLAY_NAME.exec(channelName)?.[1] ?? channelName;
}

export function shortIdOf(displayName: string): string {
  return DISPLAY_NAME.exec(displayName)?.[2] ?? displayName;
}

export function roomChannel(room: Room): Channel {
  return { name: room.name, room };
}

export function sessionChannel(room: Room, session: { id: string; shortId: string }): Channel {
  return { name: `${room.name}:session:${session.shortId}`, room, sessionId: session.id };
}

export async function requireChannel(hall: Hall, name: string): Promise<Channel> {
  const [, roomName = name, shortId] = DISPLAY_NAME.exec(name) ?? [];
  const room = await requireRoom(hall, roomName);
  if (shortId === undefined) return roomChannel(room);

  const session = await hall.db.prisma.session.findUnique({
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
