import * as z from "zod";
import { answerQuestion, askQuestion, awaitNews, hasNews } from "@/lib/modules/inbox/contract";
import {
  eventMetadataSchema,
  eventOf,
  getMessage,
  LEDGER_KINDS,
  listMessages,
  type Message,
  postMessage,
  questionOf,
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
    to: handleField.optional().describe("An agent, or owner; all can read it"),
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
    return { sent: sent.id, warnings: sent.warnings };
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
    "The ledger. post an action (to do) or a concern (a risk), open until resolved. ask your person a question, or answer one. list shows the unresolved.",
  input: z.object({
    ...whoAndWhere,
    action: z.enum(["list", "post", "start", "resolve", "ask", "answer"]),
    kind: eventMetadataSchema.shape.kind.optional().describe("action, concern or your own"),
    to: handleField.optional().describe(""),
    options: z.array(z.string()).optional(),
    task: z.string().optional().describe("ask: block it"),
    text: z.string().optional(),
    id: z.string().optional(),
    offset: offsetField,
  }),
  effect: "writes",
  async run(context, { action, kind, to, options, task, text, id, offset = 0 }) {
    if (action === "answer") {
      const answer = { id: needed(id, "id", action), text: needed(text, "text", action) };
      const { from } = await context.call(answerQuestion, { ...answer, handle: context.handle() });
      return { answered: from };
    }
    const room = await context.room();
    if (action === "list" && id !== undefined) {
      const message = await context.call(getMessage, { room, id });
      return { events: [{ ...brief(message), text: message.content, rest: undefined }] };
    }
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

    if (action === "ask") {
      const handle = context.handle();
      const question = { room, handle, to, options, task, text: needed(text, "text", action) };
      const asked = await context.call(askQuestion, question);

      return {
        id: asked.id.slice(0, 8),
        blocked: asked.task ?? undefined,
        warnings: asked.warnings,
        detail: "The answer will come as a notice. To wait for it, call open_asks with wait.",
      };
    }
    if (action === "post") {
      const posted = await context.call(postMessage, {
        room,
        sender_handle: context.handle(),
        recipient_handle: to,
        message_type: "event",
        content: needed(text, "text", action),
        metadata: { kind: needed(kind, "kind", action) },
      });
      return { event: brief(posted), warnings: posted.warnings };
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
    ...(message.content.length > MAX_CHARACTERS && {
      rest: `Call events with action list, id ${message.id.slice(0, 8)}`,
    }),
    options: questionOf(message)?.options,
  };
}
