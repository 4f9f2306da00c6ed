import type { Channel } from "@/lib/modules/rooms";
import type { Queries } from "@/lib/platform/db/database";
import type { Message as MessageRow, Room as RoomRow } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import { type Grant, namesInReach } from "@/lib/platform/operations/grant";
import { unexpired } from "./find-messages";

const LOWEST_ID = "00000000-0000-0000-0000-000000000000";
const HIGHEST_ID = "ffffffff-ffff-ffff-ffff-ffffffffffff";
const SHORTEST_PREFIX = 8;

export type FoundMessage = MessageRow & { room: RoomRow };

/** One channel, or every room that a caller reaches. */
export type Scope = { readonly channel: Channel } | { readonly grant: Grant | undefined };

/** By its id, or the start of it. */
export async function requireMessage(db: Queries, scope: Scope, id: string): Promise<FoundMessage> {
  const [found, another] = await findByPrefix(db, scope, id.toLowerCase());
  if (another) {
    throw new HallError("conflict", `Several messages start with ${id}. Give more of it.`);
  }
  if (found) return found;

  const lack = "channel" in scope ? `"${scope.channel.name}" has no` : "There is no";
  throw new HallError("not_found", `${lack} message ${id}. It may have expired.`, {
    code: "message_not_found",
  });
}

async function findByPrefix(db: Queries, scope: Scope, prefix: string): Promise<FoundMessage[]> {
  const isShapedLikeId = LOWEST_ID.startsWith(prefix.replace(/[\da-f]/g, "0"));
  if (!isShapedLikeId || prefix.length < SHORTEST_PREFIX) return [];

  const gte = prefix + LOWEST_ID.slice(prefix.length);
  const lte = prefix + HIGHEST_ID.slice(prefix.length);
  const place =
    "channel" in scope
      ? { roomId: scope.channel.room.id, sessionId: scope.channel.sessionId }
      : { room: { name: namesInReach(scope.grant) } };

  return db.message.findMany({
    where: { ...place, id: { gte, lte }, ...unexpired() },
    include: { room: true },
    take: 2,
  });
}
