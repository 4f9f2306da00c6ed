import * as z from "zod";
import {
  memorySchema,
  memorySummarySchema,
  prefixField,
  tagsField,
} from "@/lib/modules/memory/contract";
import { defineOperation } from "@/lib/platform/operations/define";
import { roomField, timestampField } from "@/lib/platform/operations/fields";

export const searchModeSchema = z.enum(["hybrid", "semantic", "keyword"]);

export type SearchMode = z.infer<typeof searchModeSchema>;

const searchResultSchema = z.object({
  memory: memorySchema,
  similarity: z
    .number()
    .nullable()
    .describe("The cosine of the query and the closest passage; null while either has no vector."),
  score: z.number().describe("What the results are ordered by, at most 1."),
  snippet: z.string().describe("The part of the memory that matches best, as plain text."),
  highlights: z
    .array(z.object({ start: z.int(), end: z.int() }))
    .describe("Where the query's words are in `snippet`, in order, in UTF-16 code units."),
  weak: z.literal(true).optional().describe("It is among the closest, but does not match well."),
});

export type SearchResult = z.infer<typeof searchResultSchema>;

export const searchMemories = defineOperation({
  name: "search_memories",
  description: "Search a room's memory by meaning and by keyword.",
  method: "POST",
  path: "/api/rooms/{room}/memory/search",
  input: z.object({
    room: roomField,
    query: z
      .string()
      .trim()
      .min(1, "must not be empty")
      .max(10_000)
      .describe("Plain words. There is no query syntax."),
    limit: z.int().min(1).max(100).default(10).describe("How many to return."),
    prefix: prefixField.nullish(),
    tags_filter: tagsField.nullish().describe("Only memories that have all of these tags."),
    min_similarity: z.number().min(-1).max(1).nullish().describe("Drop results with less."),
    mode: searchModeSchema.default("hybrid").describe("How to rank."),
  }),
  output: z.object({
    results: z.array(searchResultSchema),
    total: z.int().describe("How many results there are in this answer."),
    mode: searchModeSchema.describe("The mode that was used: `keyword` without the model."),
    weak: z.literal(true).optional().describe("Nothing matches well: every result is weak."),
    notice: z.string().optional().describe("Why the search could not be wholly by meaning."),
  }),
  access: "member",
  mutates: false,
});

export const searchKindSchema = z.enum(["notes", "messages", "tasks"]);
export type SearchKind = z.infer<typeof searchKindSchema>;

const foundSchema = z.object({
  kind: z.enum(["note", "message", "task"]),
  room_name: z.string().describe("For a message in a session, the session's display name."),
  id: z.string().describe("A note's key, a message's id or a task's uid."),
  title: z.string().optional(),
  by: z.string().optional().describe("Who wrote it, or has the task."),
  at: timestampField.optional(),
  state: z.string().optional().describe("A task's."),
  ...memorySummarySchema.pick({ superseded: true, superseded_by: true }).shape,
  ...searchResultSchema.omit({ memory: true }).shape,
});
export type Found = z.infer<typeof foundSchema>;

export function foundNote({ memory, ...match }: SearchResult): Found {
  const { room_name, key, title, updated_by, updated_at, superseded, superseded_by } = memory;
  const note = { room_name, id: key, title: title ?? undefined, by: updated_by, at: updated_at };
  return { kind: "note", ...note, superseded, superseded_by, ...match };
}

export const searchHall = defineOperation({
  name: "search_hall",
  description: "Search notes, messages and tasks, in several rooms or all, as one ranked list.",
  method: "POST",
  path: "/api/search",
  input: searchMemories.input.omit({ room: true }).extend({
    rooms: z
      .array(roomField)
      .min(1)
      .max(100)
      .nullish()
      .describe("Without it, every room that the caller may read."),
    in: z
      .array(searchKindSchema)
      .min(1)
      .max(10)
      .default(["notes"])
      .describe("What to search. `prefix` and `tags_filter` choose among notes alone."),
  }),
  output: searchMemories.output.extend({ results: z.array(foundSchema) }),
  access: "member",
  scope: "filtered",
  mutates: false,
});
