import * as z from "zod";
import { LIMITS } from "@/lib/platform/config/limits";
import { defineOperation } from "@/lib/platform/operations/define";
import {
  handleField,
  pageFields,
  roomField,
  singleLine,
  withinBytes,
} from "@/lib/platform/operations/fields";
import { keyField } from "./key";
import { memorySchema, memorySummarySchema } from "./memory";

export const prefixField = z
  .string()
  .max(500)
  .describe("Only keys that start with this, such as `decisions/`.");

export const tagsField = z.array(singleLine(100)).max(64);

export const versionField = z.int().min(1).max(2_000_000_000);

export const baseFields = {
  base_version: z
    .int()
    .min(0)
    .nullish()
    .describe("Refuse unless the memory is still at this version; 0 means that it must be new."),
  base_hash: z
    .string()
    .max(200)
    .nullish()
    .describe("Refuse unless the memory still has this `content_hash`."),
};

const itemSchema = z.object({
  key: keyField,
  value: withinBytes(
    z.union([z.string(), z.record(z.string(), z.unknown())], "must be text or a JSON object"),
    LIMITS.memoryBytes,
  ).describe("Markdown text, with or without frontmatter, or a JSON object."),
  created_by: handleField.describe("Who is writing."),
  tags: tagsField.nullish().describe("Replaces the tags; without it they are kept."),
  supersedes: z
    .array(keyField)
    .max(20)
    .nullish()
    .describe("The keys of notes that this one replaces. Each is marked as superseded."),
  ...baseFields,
});

export type MemoryItem = z.output<typeof itemSchema>;

export const writeMemories = defineOperation({
  name: "write_memories",
  description: "Create or replace memories, all or none. Each is a markdown file in the room.",
  method: "POST",
  path: "/api/rooms/{room}/memory",
  input: z.object({ room: roomField, items: z.array(itemSchema).min(1).max(100) }),
  output: z.array(memorySchema),
  status: 201,
  access: "member",
  mutates: "files",
  actor: ({ items }) => items[0]?.created_by,
});

export const listMemories = defineOperation({
  name: "list_memories",
  description: "List a room's memories, newest first.",
  method: "GET",
  path: "/api/rooms/{room}/memory",
  input: z.object({ room: roomField, prefix: prefixField.optional(), ...pageFields(50, 1000) }),
  output: z.array(memorySchema),
  access: "member",
  mutates: false,
});

export const getMemory = defineOperation({
  name: "get_memory",
  description: "Read one memory by its key.",
  method: "GET",
  path: "/api/rooms/{room}/memory/{key*}",
  input: z.object({
    room: roomField,
    key: keyField,
    version: versionField.optional().describe("An earlier version, from its history."),
  }),
  output: memorySchema,
  access: "member",
  mutates: false,
});

export const deleteMemory = defineOperation({
  name: "delete_memory",
  description: "Delete a memory and its file. Its history keeps it.",
  method: "DELETE",
  path: "/api/rooms/{room}/memory/{key*}",
  input: z.object({
    room: roomField,
    key: keyField,
    handle: handleField.optional().describe("Who is deleting it."),
    base_version: z.int().min(0).optional().describe("Refuse unless it is still at this version."),
    base_hash: z.string().max(200).optional().describe("Refuse unless it still has this hash."),
  }),
  output: z.void(),
  access: "member",
  mutates: "files",
  actor: ({ handle }) => handle,
});

const memoryTreeSchema = z.object({
  path: z.string(),
  folders: z
    .array(z.object({ name: z.string(), path: z.string(), count: z.int() }))
    .describe("Every sub-folder that holds memories, with how many at any depth."),
  notes: z.array(memorySummarySchema).describe("One page of the folder's own memories, by key."),
  total: z.int().describe("How many memories are directly in the folder."),
});

export type MemoryTree = z.infer<typeof memoryTreeSchema>;

export const browseMemories = defineOperation({
  name: "browse_memories",
  description:
    "List one level of a room's keys: sub-folders with counts, and notes without bodies.",
  method: "GET",
  path: "/api/rooms/{room}/memory-tree",
  input: z.object({
    room: roomField,
    path: z
      .string()
      .max(500)
      .default("")
      .describe("A folder such as `log/episodes`; else the top."),
    ...pageFields(200, 1000),
  }),
  output: memoryTreeSchema,
  access: "member",
  mutates: false,
});

export const resolveLinks = defineOperation({
  name: "resolve_links",
  description: "Find the notes that links lead to: by path, name, alias, title or record number.",
  method: "POST",
  path: "/api/rooms/{room}/memory-links",
  input: z.object({
    room: roomField,
    from: z.string().max(500).default("").describe("The key of the note that holds the links."),
    targets: z.array(z.string().max(1500)).max(500).describe("Each without its `#section`."),
  }),
  output: z.array(z.object({ target: z.string(), key: z.string().nullable() })),
  access: "member",
  mutates: false,
});

const reindexReportSchema = z.object({
  status: z.literal("complete"),
  indexed: z.int().describe("Files that were new or had changed."),
  skipped: z.int().describe("Files that the index already had as they are."),
  pruned: z.int().describe("Memories whose files are gone."),
  errors: z.int().describe("Files that could not be indexed; `warnings` names them."),
  warnings: z.array(z.object({ file: z.string(), message: z.string() })),
});

export type ReindexReport = z.infer<typeof reindexReportSchema>;

export const reindexRoom = defineOperation({
  name: "reindex_room",
  description:
    "Read every file of a room again and bring the index up to date. No file is changed. " +
    "The room's stream carries `index_progress` items with `done` and `total` meanwhile.",
  method: "POST",
  path: "/api/rooms/{room}/reindex",
  input: z.object({ room: roomField }),
  output: reindexReportSchema,
  access: "member",
  mutates: "state",
});
