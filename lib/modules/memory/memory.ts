import * as z from "zod";
import { defineEvent } from "@/lib/platform/events";
import type { Caller } from "@/lib/platform/operations/caller";
import { timestampField } from "@/lib/platform/operations/fields";

export const memorySummarySchema = z.object({
  id: z.uuid(),
  room_name: z.string(),
  key: z.string(),
  title: z.string().nullable().describe("From the frontmatter, else the opening heading."),
  content_hash: z.string().describe("Send it back as `base_hash` to write only over this content."),
  created_by: z.string(),
  updated_by: z.string().describe("`filesystem` after an edit by hand."),
  version: z.int(),
  tags: z.array(z.string()),
  created_at: timestampField,
  updated_at: timestampField,
  file_path: z.string().describe("Relative to the data folder."),
  warning: z
    .string()
    .optional()
    .describe("What is wrong with the file, odd about a new key, or was replaced unread."),
  superseded: z.literal(true).optional().describe("It no longer holds."),
  superseded_by: z.string().optional().describe("The key, else the name, of what replaced it."),
});

export const memorySchema = memorySummarySchema.extend({
  value: z.record(z.string(), z.unknown()).describe("The object as written, or `{text}`."),
  content_text: z.string().describe("The file's body."),
});

export type MemorySummary = z.infer<typeof memorySummarySchema>;
export type MemoryView = z.infer<typeof memorySchema>;

/** The author of whatever did not come through the Hall. */
export const BY_HAND = "filesystem";

export function authorOf(input: { handle?: string | null }, caller: Caller): string {
  return input.handle ?? caller.handle ?? (caller.isPerson ? "owner" : "anonymous");
}

/** For wherever a superseded note is shown; undefined for one that holds. */
export function describeSuccessor({
  superseded,
  superseded_by,
}: Pick<MemorySummary, "superseded" | "superseded_by">): string | undefined {
  if (!superseded) return undefined;
  return superseded_by ? `superseded by ${superseded_by}` : "superseded";
}

export const memoryChanged = defineEvent("memory_changed", {
  room_name: z.string(),
  key: z.string(),
  version: z.int(),
  updated_by: z.string(),
  deleted: z.literal(true).optional(),
  moved_to: z.string().optional(),
});

/** `by` replaced what `author` wrote as `version`, without having read it. */
export const memoryOverwritten = defineEvent("memory_overwritten", {
  room_name: z.string(),
  key: z.string(),
  version: z.int(),
  author: z.string(),
  by: z.string(),
});

/** A note that held until now no longer does. */
export const memorySuperseded = defineEvent("memory_superseded", {
  room_name: z.string(),
  key: z.string(),
  superseded_by: z.string().nullable(),
  by: z.string(),
});

export const historyPurged = defineEvent("history_purged", {
  room_name: z.string(),
  key: z.string(),
});

export const indexProgress = defineEvent("index_progress", {
  room_name: z.string(),
  done: z.int(),
  total: z.int(),
});
