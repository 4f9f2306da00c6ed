import { setEventStatus } from "./set-event-status";
import { type Channel, requireChannel } from "@/lib/modules/rooms";
import type { Context } from "@/lib/platform/context";
import type { Caller } from "@/lib/platform/operations/caller";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { findMessages } from "./find-messages";
import { receiveDelivery } from "./github/receive-delivery";
import * as operations from "./operations";
import { type Draft, sendMessage } from "./send-message";

/** Sees a message that is valid and new. If it throws, nothing is stored. */
type PostHook = (channel: Channel, draft: Draft, caller: Caller) => Promise<void>;

export interface MessagesContext extends Context {
  readonly beforePost: PostHook[];
}

export function openMessages(uses: Context): MessagesContext {
  return { ...uses, beforePost: [] };
}

export const messageHandlers: Handlers<MessagesContext> = [
  implement(operations.postMessage, async (context, { room, ...draft }, caller) => {
    const channel = await requireChannel(context, room);
    return sendMessage(context, channel, draft, {
      idempotencyKey: caller.idempotencyKey,
      beforeStoring: async () => {
        for (const hook of context.beforePost) await hook(channel, draft, caller);
      },
    });
  }),

  implement(operations.listMessages, async (context, { room, ...query }) =>
    findMessages(context, await requireChannel(context, room), query),
  ),

  implement(operations.setEventStatus, async (context, { room, id, status }, { handle }) =>
    setEventStatus(context, await requireChannel(context, room), id, status, handle),
  ),

  implement(operations.receiveGithubWebhook, (context, { room }, caller) =>
    receiveDelivery(context, room, caller.raw),
  ),
];
