import { createHash } from "node:crypto";
import { isProblem, KeyLocator, readNoteFile } from "@/lib/modules/memory";
import { requireRoom, type Room } from "@/lib/modules/rooms";
import { findSession } from "@/lib/modules/sessions";
import { episodeKey } from "@/lib/modules/sessions/contract";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { NodeContext } from "../handlers";

export interface Episode {
  readonly room: Room;
  readonly shortId: string;
}

/** A file is enough: a room that was copied from another Hall has episodes and no sessions. */
export async function requireEpisode(
  context: NodeContext,
  { room: roomName, session: reference }: { room: string; session: string },
): Promise<Episode> {
  const room = await requireRoom(context, roomName);
  const shortId = reference.replace(`${room.name}:session:`, "");
  const isOnDisk = /^\w+$/.test(shortId) && new KeyLocator(room.dir).find(episodeKey(shortId));
  if (isOnDisk || (await context.db.prisma.anchor.count({ where: { roomId: room.id, shortId } }))) {
    return { room, shortId };
  }

  const stored = await findSession(context, reference, room.name);
  if (stored?.channel.room.id !== room.id) {
    const detail = `${room.name} has no session ${reference}. List them with "mycelium session ls".`;
    throw new HallError("not_found", detail, { code: "session_not_found" });
  }
  if (stored.session.phase === "done") return { room, shortId: stored.shortId };
  throw new HallError(
    "conflict",
    `${stored.channel.name} is still live. It has an episode once it has ended.`,
    { code: "session_live" },
  );
}

/** The SHA-256 of the bytes on the disk, the parts of a long episode end to end. */
export function digestOf({ room, shortId }: Episode): string | undefined {
  const locator = new KeyLocator(room.dir);
  const hash = createHash("sha256");
  for (let part = 1; ; part++) {
    const file = locator.find(episodeKey(shortId, part));
    const reading = file === undefined ? undefined : readNoteFile(room.dir, file);
    if (!reading) return part === 1 ? undefined : hash.digest("hex");
    if (isProblem(reading)) {
      throw new HallError("conflict", `${reading.file} ${reading.message}.`, {
        code: "episode_unreadable",
      });
    }
    hash.update(reading.bytes);
  }
}

export function fileOf({ shortId }: Episode): string {
  return `${episodeKey(shortId)}.md`;
}
