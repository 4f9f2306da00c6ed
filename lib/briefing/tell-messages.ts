import { type Grant, namesInReach } from "@/lib/auth/grant";
import { unexpired } from "@/lib/messages/expiry";
import { postedTypeSchema } from "@/lib/messages/message";
import { mentions } from "@/lib/plan/mentions";
import type { Hall } from "@/lib/runtime/hall";
import { clip, oneLine } from "@/lib/text/one-line";
import { markTold, readTold } from "./inbox";

/** An agent that has been away for longer than this many messages has the briefing for the rest. */
const LOOK_BACK = 500n;
const QUOTED_CHARACTERS = 280;

/** One notice for the messages sent to an agent, or naming it, that it has not been told of. */
export async function tellMessages(
  hall: Hall,
  agentId: string,
  grant: Grant | undefined,
): Promise<string[]> {
  const { message } = hall.db.prisma;
  const newest = await hall.db.remember(["messages"], "newest message", () =>
    message.findFirst({ orderBy: { seq: "desc" }, select: { seq: true } }),
  );
  const head = newest?.seq;
  const toldUntil = (await readTold(hall, agentId)) ?? 0n;
  if (head === undefined || head <= toldUntil) return [];

  const candidates = await message.findMany({
    where: {
      seq: { gt: toldUntil, gte: head - LOOK_BACK, lte: head },
      room: grant?.rooms && { name: namesInReach(grant) },
      sender: { not: agentId },
      type: { in: postedTypeSchema.options },
      AND: [unexpired(), { OR: [{ recipient: agentId }, { content: { contains: "@" } }] }],
    },
    orderBy: { seq: "desc" },
  });
  await markTold(hall, agentId, head);

  const [latest, ...earlier] = candidates.filter(
    ({ recipient, content }) => recipient === agentId || mentions(content, agentId),
  );
  if (!latest) return [];
  const quote = clip(oneLine(latest.content), QUOTED_CHARACTERS);
  const more =
    earlier.length > 0 ? ` The room's messages have ${earlier.length} more for you.` : "";
  return [`${latest.sender} wrote to you in ${latest.channel}: “${quote}”${more}`];
}
