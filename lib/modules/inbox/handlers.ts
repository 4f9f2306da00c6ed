import { readPlan } from "@/lib/modules/plan";
import { requireRoom } from "@/lib/modules/rooms";
import { findAsks } from "@/lib/modules/sessions";
import type { Caller } from "@/lib/platform/operations/caller";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { composeBriefing } from "./compose-briefing";
import type { InboxContext } from "./context";
import { gatherSections } from "./gather-sections";
import * as operations from "./operations";
import { answerQuestion, askQuestion, awaitAnswer } from "./questions";
import { dismissItems, peekInbox, takeInbox, type Wait } from "./read-inbox";
import { waitForNews } from "./wait-for-news";

export const inboxHandlers: Handlers<InboxContext> = [
  implement(operations.takeInbox, async (context, input, caller) => {
    const reader = await context.directory.readerOf(input.handle, caller);
    return takeInbox(context, reader, await toWait(context, input, caller));
  }),

  implement(operations.peekInbox, async (context, input, caller) => {
    const reader = await context.directory.readerOf(input.handle, caller);
    const filter = { needs: input.needs, known: input.known?.split(",") };

    return peekInbox(context, reader, await toWait(context, input, caller), filter);
  }),

  implement(operations.dismissItems, async (context, { handle, ids }, caller) =>
    dismissItems(context, await context.directory.readerOf(handle, caller), ids),
  ),

  implement(operations.askQuestion, async (context, input, caller) =>
    askQuestion(context, await requireRoom(context, input.room), input, caller),
  ),

  implement(operations.getQuestion, async (context, { id, handle, timeout_s }, caller) => {
    const reader = await context.directory.readerOf(handle, caller);
    return awaitAnswer(context, reader, { id, timeoutS: timeout_s, signal: caller.signal });
  }),

  implement(operations.answerQuestion, async (context, input, caller) =>
    answerQuestion(context, await context.directory.readerOf(input.handle, caller), input),
  ),

  implement(operations.getBriefing, async (context, { budget, ...input }, caller) => {
    const room = await requireRoom(context, input.room);
    const handle = input.handle ?? caller.handle;
    const plan = await readPlan(context, room);
    const sections = await gatherSections(context, room, plan, { ...caller, handle, budget });

    return {
      room: room.name,
      handle: handle ?? null,
      generated_at: new Date().toISOString(),
      context: composeBriefing(plan.title ?? room.name, sections, budget),
    };
  }),

  implement(operations.awaitNews, async (context, { room, ...wait }, { handle, signal }) =>
    waitForNews(
      context,
      await requireRoom(context, room),
      { ...wait, handle: wait.handle ?? handle },
      signal,
    ),
  ),

  implement(operations.listAsks, async (context, input, { grant }) => ({
    asks: await findAsks(context, { ...input, grant }),
  })),
];

async function toWait(
  context: InboxContext,
  { room, timeout_s: timeoutS }: { room?: string; timeout_s: number },
  { signal }: Caller,
): Promise<Wait> {
  if (room !== undefined) await requireRoom(context, room);
  return { timeoutS, signal };
}
