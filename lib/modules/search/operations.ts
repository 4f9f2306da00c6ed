import * as z from "zod";
import { memorySchema, prefixField, tagsField } from "@/lib/modules/memory/contract";
import { defineOperation } from "@/lib/platform/operations/define";
import { roomField } from "@/lib/platform/operations/fields";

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
    notice: z.string().optional().describe("Why the search could not be wholly by meaning."),
  }),
  access: "member",
  mutates: false,
});
