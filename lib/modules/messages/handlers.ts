import { type Resolver, setEventStatus } from "./set-event-status";
import { type Channel, requireChannel } from "@/lib/modules/rooms";
import type { Context } from "@/lib/platform/context";
import type { Caller } from "@/lib/platform/operations/caller";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { OWNER } from "./addressing";
import { findMessages } from "./find-messages";
import { receiveDelivery } from "./github/receive-delivery";
import type { Message } from "./message";
import * as operations from "./operations";
import { toMessage } from "./record-message";
import { requireMessage } from "./require-message";
import { type Draft, sendMessage } from "./send-message";

/** Sees a message that is valid and new. If it throws, nothing is stored. */
type PostHook = (channel: Channel, draft: Draft, caller: Caller) => Promise<void>;

/** Says what is wrong with whom a stored message names. */
type AddressCheck = (channel: Channel, message: Message, caller: Caller) => Promise<string[]>;

export interface MessagesContext extends Context {
  readonly beforePost: PostHook[];
  readonly addressChecks: AddressCheck[];
  readonly resolvers: Resolver[];
}

export function openMessages(uses: Context): MessagesContext {
  return { ...uses, beforePost: [], addressChecks: [], resolvers: [] };
}

export const messageHandlers: Handlers<MessagesContext> = [
  implement(operations.postMessage, async (context, { room, ...draft }, caller) => {
    const channel = await requireChannel(context, room);
    const message = await sendMessage(context, channel, draft, {
      idempotencyKey: caller.idempotencyKey,
      beforeStoring: async () => {
        for (const hook of context.beforePost) await hook(channel, draft, caller);
      },
    });

    const checks = context.addressChecks.map((check) => check(channel, message, caller));
    const warnings = (await Promise.all(checks)).flat();

    return warnings.length > 0 ? { ...message, warnings } : message;
  }),

  implement(operations.listMessages, async (context, { room, ...query }) =>
    findMessages(context, await requireChannel(context, room), query),
  ),

  implement(operations.getMessage, async (context, { room, id }) => {
    const channel = await requireChannel(context, room);
    return toMessage(await requireMessage(context.db.prisma, { channel }, id));
  }),

  implement(operations.setEventStatus, async (context, { room, id, status }, caller) => {
    const channel = await requireChannel(context, room);
    const by = caller.handle ?? (caller.isPerson ? OWNER : undefined);
    return setEventStatus(context, channel, id, { status, by });
  }),

  implement(operations.receiveGithubWebhook, (context, { room }, caller) =>
    receiveDelivery(context, room, caller.raw),
  ),
];
