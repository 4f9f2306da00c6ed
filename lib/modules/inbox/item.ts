import * as z from "zod";
import type { Door } from "@/lib/platform/operations/caller";
import { timestampField } from "@/lib/platform/operations/fields";
import { quote } from "@/lib/platform/text/format";
import { oneLine } from "@/lib/platform/text/one-line";

export const itemKindSchema = z.enum([
  // Somebody's own words.
  "message",
  "announcement",
  "question",
  "answer",
  "action",
  "concern",
  // The Hall's words.
  "status",
  "task_ready",
  "task_open",
  "task_handed",
  "task_changed",
  "task_outdated",
  "note_replaced",
  "join",
  "turn",
  "collision",
  "conflict",
]);

export const itemSchema = z.object({
  id: z.string().describe("Stays the same for as long as the item does."),
  kind: itemKindSchema.describe(
    "task_ready is the reader's own task, and task_open one that anybody could take. More kinds may come.",
  ),
  needs: z.boolean().describe("Whether it wants something of the reader, or only informs."),
  room: z.string().nullable(),
  from: z.string().nullable().describe("Who caused it, where somebody did."),
  at: timestampField,
  text: z.string().describe("Whole."),
  message_id: z.uuid().optional().describe("Present if `text` is that message's."),
  about: z.string().optional().describe("For an answer: the start of what it answers."),
  task: z.string().optional().describe("The uid of the task that it is about."),
  options: z.array(z.string()).optional().describe("A question's."),
  next: z.string().optional().describe("How to deal with it, in the terms of the caller's door."),
});

export type ItemKind = z.infer<typeof itemKindSchema>;
export type Item = z.infer<typeof itemSchema>;

/** What deals with an item. */
export interface NextStep {
  /** The words after `mycelium`, without the room. */
  readonly command?: string | null;
  /** A phrase that follows "Call". */
  readonly tool?: string | null;
}

export function wordStep(step: NextStep, room: string | null, door: Door): string | undefined {
  const hasTools = door === "mcp" || door === "webmcp" || door === "a2a";
  if (hasTools && step.tool) return `Call ${step.tool}.`;
  if (!step.command) return undefined;

  return `Run: mycelium ${step.command}${room === null ? "" : ` -r ${quote(room)}`}`;
}

const VERBS: Partial<Record<ItemKind, string>> = {
  message: "wrote to you",
  announcement: "wrote to everyone",
  question: "asks you",
  answer: "answered you",
  action: "has an action for you",
  concern: "raised a concern",
};

/** An item as it is said. Later lines are indented, so that no text can pose as another item. */
export function describeItem({ kind, from, room, text, about, options, next }: Item): string {
  const verb = about === undefined ? VERBS[kind] : `answered “${oneLine(about)}”`;
  const body = text.trim().replace(/\r\n?|[\n\p{Zl}\p{Zp}]/gu, "\n    ");

  return [
    verb ? `${from} ${verb} in ${room}: “${body}”` : body,
    options?.length && `Options: ${options.map(oneLine).join(" | ")}.`,
    next,
  ]
    .filter(Boolean)
    .join(" ");
}

/** A conflict's later lines are its ways out, which its notice gives. */
export function withoutAdvice(item: Item): Item {
  const end = item.kind === "conflict" ? item.text.indexOf("\n") : -1;
  return end < 0 ? item : { ...item, text: item.text.slice(0, end) };
}
