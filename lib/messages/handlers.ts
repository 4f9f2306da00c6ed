import { replyByMessage } from "@/lib/negotiation/reply-by-message";
import { implement, implementStream } from "@/lib/operations/implement";
import { requireChannel } from "@/lib/rooms/channel";
import { reviewChat } from "@/lib/table/review-chat";
import { findMessages } from "./find-messages";
import { receiveDelivery } from "./github/receive-delivery";
import { moveEvent } from "./move-event";
import { openFeed } from "./open-feed";
import * as operations from "./operations";
import { sendMessage } from "./send-message";

export const messageHandlers = [
  implement(operations.postMessage, async (hall, { room, ...draft }, caller) => {
    const channel = await requireChannel(hall, room);
    const reply = { sender: draft.sender_handle, content: draft.content };
    return sendMessage(hall, channel, draft, {
      idempotencyKey: caller.idempotencyKey,
      beforeStoring: async () => {
        await reviewChat(hall, channel, reply);
        if (draft.message_type === "direct") await replyByMessage(hall, channel, reply, caller);
      },
    });
  }),

  implement(operations.listMessages, async (hall, { room, ...query }) =>
    findMessages(hall, await requireChannel(hall, room), query),
  ),

  implement(operations.setEventStatus, async (hall, { room, id, status }, { handle }) =>
    moveEvent(hall, await requireChannel(hall, room), id, status, handle),
  ),

  implement(operations.receiveGithubWebhook, (hall, { room }, caller) =>
    receiveDelivery(hall, room, caller.raw),
  ),

  implementStream(operations.streamRoom, async (hall, input, { signal }) => {
    const { room, sessionId } = await requireChannel(hall, input.room);
    return openFeed(hall, { room: room.name, sessionId }, input.last_event_id, signal);
  }),

  implementStream(operations.streamAgent, (hall, { handle, last_event_id }, { signal }) =>
    openFeed(hall, { handle }, last_event_id, signal),
  ),

  implementStream(operations.streamHall, (hall, { last_event_id }, { signal }) =>
    openFeed(hall, {}, last_event_id, signal),
  ),
];
