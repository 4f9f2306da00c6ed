import type { Channel } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import { activeHandles } from "../machine/select";
import type { SessionsContext } from "../service";
import { findLatest } from "../store/find-session";
import { isAtTable } from "./machine/select";
import type { Refusal } from "./privacy/screen-line";
import { review } from "./privacy/steward";

export function heldBack({ by, rule, reason }: Refusal): HallError {
  const cause =
    by === "steward" ? `The Steward held this, by its rule ${rule}.` : "This was not sent.";
  return new HallError("invalid", `${cause} ${reason}`, { code: "held", by, rule });
}

/** Chat at a Table is any message to its session, and a seat's message to the room while it is live. */
export async function reviewChat(
  context: SessionsContext,
  channel: Channel,
  { sender, content }: { sender: string; content: string },
): Promise<void> {
  const hold = review(content);
  if (!hold) return;
  const isToSession = channel.sessionId !== undefined;
  const stored = await findLatest(context.db.prisma, channel, isToSession ? {} : { isLive: true });
  if (!stored || !isAtTable(stored.session)) return;
  if (isToSession || activeHandles(stored.session).includes(sender)) {
    throw heldBack({ by: "steward", ...hold });
  }
}
