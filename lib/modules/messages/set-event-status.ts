import type { Channel } from "@/lib/modules/rooms";
import type { Context } from "@/lib/platform/context";
import type { Queries } from "@/lib/platform/db/database";
import type { Message as MessageRow } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import { unexpired } from "./find-messages";
import type { EventStatus, Message } from "./message";
import { toEntry, toMessage } from "./record-message";

const LOWEST_ID = "00000000-0000-0000-0000-000000000000";
const HIGHEST_ID = "ffffffff-ffff-ffff-ffff-ffffffffffff";
const SHORTEST_PREFIX = 8;

export function setEventStatus(
  context: Context,
  channel: Channel,
  id: string,
  status: EventStatus,
  handle: string | undefined,
): Promise<Message> {
  return context.bus.transact(async (tx) => {
    const event = await requireMessage(tx.db, channel, id);
    if (event.status === null) {
      const what = event.kind ? `a "${event.kind}" event` : `a ${event.type} message`;
      throw new HallError("conflict", `That is ${what}. Only actions and concerns have a status.`, {
        code: "no_lifecycle",
      });
    }
    if (event.status === status) return toMessage(event);

    const moved = await tx.db.message.update({ where: { id: event.id }, data: { status } });
    const entry = toEntry(channel, moved);
    const item = { ...entry.item, moved_by: handle ?? null };
    tx.publish({ ...entry, item });
    return item;
  });
}

async function requireMessage(db: Queries, channel: Channel, id: string): Promise<MessageRow> {
  const [found, another] = await findByPrefix(db, channel, id.toLowerCase());
  if (another)
    throw new HallError("conflict", `Several messages start with ${id}. Give more of it.`);
  if (found) return found;
  throw new HallError("not_found", `"${channel.name}" has no message ${id}. It may have expired.`, {
    code: "message_not_found",
  });
}

async function findByPrefix(db: Queries, channel: Channel, prefix: string): Promise<MessageRow[]> {
  const isShapedLikeId = LOWEST_ID.startsWith(prefix.replace(/[\da-f]/g, "0"));
  if (!isShapedLikeId || prefix.length < SHORTEST_PREFIX) return [];

  const gte = prefix + LOWEST_ID.slice(prefix.length);
  const lte = prefix + HIGHEST_ID.slice(prefix.length);
  const where = { roomId: channel.room.id, sessionId: channel.sessionId, id: { gte, lte } };
  return db.message.findMany({ where: { ...where, ...unexpired() }, take: 2 });
}
