import type { Caller } from "@/lib/operations/caller";
import type { Channel } from "@/lib/rooms/channel";
import type { Hall } from "@/lib/runtime/hall";
import { parseObject } from "@/lib/text/parse-object";
import { castReply, readReply } from "./cast-reply";

/** Casts a direct message to a session as a reply, if that is what it is. Chat is never a vote. */
export async function replyByMessage(
  hall: Hall,
  channel: Channel,
  { sender, content }: { sender: string; content: string },
  caller: Caller,
): Promise<void> {
  if (channel.sessionId === undefined) return;
  const reply = readReply(parseObject(content) ?? {});
  if (reply) await castReply(hall, channel, { handle: sender, reply }, caller);
}
