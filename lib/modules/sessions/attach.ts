import type { Channel } from "@/lib/modules/rooms";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import { latestAttachments } from "./machine/attaching";
import type { attachToOptions } from "./operations";
import type { SessionsContext } from "./service";
import { applyEvent, withSessions } from "./store/change-session";
import { requireLatest } from "./store/find-session";
import { attachmentsView } from "./views/parts";

export async function attachToLive(
  context: SessionsContext,
  channel: Channel,
  input: ParsedInputOf<typeof attachToOptions>,
): Promise<OutputOf<typeof attachToOptions>> {
  const event = { type: "attach", by: input.handle, input, allowNew: input.allow_new } as const;
  const stored = await withSessions(context, channel.room, async (tx) =>
    applyEvent(tx, await requireLatest(tx.db, channel), event),
  );
  await context.sessions.settle(stored);

  const { session } = stored;
  const isShown = session.phase === "answering" && !session.nextAttachments;
  return {
    session: stored.channel.name,
    from_round: session.rounds.length + (isShown ? 0 : 1),
    ...attachmentsView(latestAttachments(session)),
  };
}
