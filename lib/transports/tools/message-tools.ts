import * as z from "zod";
import { awaitNews, hasNews } from "@/lib/modules/inbox/contract";
import {
  eventMetadataSchema,
  eventOf,
  LEDGER_KINDS,
  listMessages,
  type Message,
  postMessage,
  setEventStatus,
} from "@/lib/modules/messages/contract";
import { handleField } from "@/lib/platform/operations/fields";
import { clip } from "@/lib/platform/text/one-line";
import { needed, nextOffset, offsetField, PAGE_SIZE, whoAndWhere } from "./fields";
import { LONGEST_WAIT_S, nextCall, presentAsk } from "./take-turn";
import { defineTool, type ToolContext, type ToolResult } from "./tool";

const MAX_CHARACTERS = 2000;

export const messages = defineTool({
  name: "messages",
  description:
    "Read the room's chat, newest first, or pass text to send a message. Chat is never a vote.",
  input: z.object({
    ...whoAndWhere,
    text: z.string().optional(),
    to: handleField.optional().describe("They get a notice; all can read it"),
    wait: z.boolean().optional().describe("Up to 25 s, for a message, task or ask"),
    after: z.int().optional().describe("As the last wait gave it"),
    offset: offsetField,
  }),
  effect: "writes",
  async run(context, { text, to, wait, after, offset = 0 }) {
    const room = await context.room();
    if (text === undefined) {
      if (wait) return readNews(context, room, after);
      const query = { room, exclude_type: "coordination_*", limit: PAGE_SIZE, offset };
      const { messages, total } = await context.call(listMessages, query);
      return { messages: messages.map(brief), ...nextOffset(offset, messages.length, total) };
    }

    const sent = await context.call(postMessage, {
      room,
      sender_handle: context.handle(),
      message_type: to ? "direct" : "broadcast",
      recipient_handle: to,
      content: text,
    });
    return { sent: sent.id };
  },
});

async function readNews(context: ToolContext, room: string, after?: number): Promise<ToolResult> {
  const handle = context.knownHandle;
  const news = await context.call(awaitNews, { room, handle, after, timeout_s: LONGEST_WAIT_S });
  const waitOn = nextCall("messages", { room, handle, wait: true, after: news.cursor });
  if (!hasNews(news)) {
    const detail = "Nothing new came during the wait. Leave out wait to read what came before it.";
    return { messages: [], detail, ...waitOn };
  }
  const { messages, tasks, asks } = news;
  return {
    messages: messages.toReversed().map(brief),
    ...(tasks.length > 0 && { tasks: tasks.map(({ id, text }) => ({ id, text })) }),
    ...(asks.length > 0
      ? { asks: asks.map((ask) => presentAsk(ask, handle)), after: news.cursor }
      : waitOn),
  };
}

export const events = defineTool({
  name: "events",
  description:
    "The room's ledger. Post an action (someone should do this) or a concern (a risk); it stays open until resolved. list shows the unresolved ones, or all of another kind.",
  input: z.object({
    ...whoAndWhere,
    action: z.enum(["list", "post", "start", "resolve"]),
    kind: eventMetadataSchema.shape.kind
      .optional()
      .describe("action, concern, source_event or your own"),
    text: z.string().optional(),
    id: z.string().optional(),
    offset: offsetField,
  }),
  effect: "writes",
  async run(context, { action, kind, text, id, offset = 0 }) {
    const room = await context.room();
    if (action === "list") {
      const status = kind === undefined || LEDGER_KINDS.includes(kind) ? "unresolved" : undefined;
      const found = await context.call(listMessages, {
        room,
        kind,
        status,
        limit: PAGE_SIZE,
        offset,
      });
      return {
        events: found.messages.map(brief),
        ...nextOffset(offset, found.messages.length, found.total),
      };
    }

    if (action === "post") {
      const posted = await context.call(postMessage, {
        room,
        sender_handle: context.handle(),
        message_type: "event",
        content: needed(text, "text", action),
        metadata: { kind: needed(kind, "kind", action) },
      });
      return { event: brief(posted) };
    }

    const status = action === "start" ? "in_progress" : "resolved";
    const moved = await context.call(setEventStatus, {
      room,
      id: needed(id, "id", action),
      status,
    });
    return { event: brief(moved) };
  },
});

function brief(message: Message): ToolResult {
  const event = eventOf(message);
  return {
    ...(event && { id: message.id.slice(0, 8), kind: event.kind, status: event.status }),
    from: message.sender_handle,
    moved_by: message.moved_by ?? undefined,
    to: message.recipient_handle ?? undefined,
    at: message.created_at,
    text: clip(message.content, MAX_CHARACTERS),
  };
}
