import * as z from "zod";
import { defineOperation } from "@/lib/platform/operations/define";
import {
  handleField,
  pageFields,
  roomField,
  timestampField,
} from "@/lib/platform/operations/fields";
import { keyField } from "../key";
import { memorySchema } from "../memory";
import { baseFields, versionField } from "../operations";

const historyEntrySchema = z.object({
  version: z.int(),
  deleted: z.literal(true).optional().describe("This entry is the deletion of that version."),
  by: z.string().describe("`filesystem` for a change by hand."),
  at: timestampField,
  remark: z.string().optional().describe("Such as `restored version 2`."),
  bytes: z.int().describe("The size of its body."),
  excerpt: z.string().describe("How its body starts."),
});
export type HistoryEntry = z.infer<typeof historyEntrySchema>;

export const listMemoryHistory = defineOperation({
  name: "list_memory_history",
  description: "List the versions and deletions of a memory, newest first.",
  method: "GET",
  path: "/api/rooms/{room}/memory-history/{key*}",
  input: z.object({ room: roomField, key: keyField, ...pageFields(50, 1000) }),
  output: z.object({
    key: z.string(),
    entries: z.array(historyEntrySchema),
    total: z.int(),
    current_version: z.int().nullable().describe("Null while the memory is deleted."),
  }),
  access: "member",
  mutates: false,
});

export const purgeHistory = defineOperation({
  name: "purge_memory_history",
  description: "Erase a memory's past versions for good. The current one stays.",
  method: "DELETE",
  path: "/api/rooms/{room}/memory-history/{key*}",
  input: z.object({
    room: roomField,
    key: keyField,
    version: versionField.optional().describe("Only this one."),
  }),
  output: z.object({ erased: z.int(), current_version: z.int().nullable() }),
  access: "owner",
  mutates: "state",
});

export const diffMemory = defineOperation({
  name: "diff_memory",
  description: "Compare two versions of a memory, frontmatter included.",
  method: "GET",
  path: "/api/rooms/{room}/memory-diff/{key*}",
  input: z.object({
    room: roomField,
    key: keyField,
    from: versionField.optional().describe("Without it, the one before `to`."),
    to: versionField.optional().describe("Without it, the latest."),
  }),
  output: z.object({
    from: z.int().nullable().describe("Null where no version before `to` is kept."),
    to: z.int(),
    patch: z.string().describe("A unified diff; empty where they say the same."),
  }),
  access: "member",
  mutates: false,
});

const changeFields = {
  room: roomField,
  key: keyField,
  handle: handleField.optional().describe("Who is doing it."),
  ...baseFields,
};

export const restoreMemory = defineOperation({
  name: "restore_memory",
  description: "Write an earlier version of a memory as its newest.",
  method: "POST",
  path: "/api/rooms/{room}/memory-restore",
  input: z.object({
    ...changeFields,
    version: versionField
      .nullish()
      .describe("Without it: the last version of a deleted memory, else the one before."),
  }),
  output: memorySchema.extend({ restored_version: z.int() }),
  access: "member",
  mutates: "files",
  actor: ({ handle }) => handle,
});

export const moveMemory = defineOperation({
  name: "move_memory",
  description: "Give a memory another key. Its history goes along, and links to it are mended.",
  method: "POST",
  path: "/api/rooms/{room}/memory-move",
  input: z.object({ ...changeFields, to: keyField.describe("The new key, which must be free.") }),
  output: memorySchema.extend({
    mended: z.array(z.string()).describe("The keys of the notes whose links were mended."),
  }),
  access: "member",
  mutates: "files",
  actor: ({ handle }) => handle,
});

const deletedMemorySchema = z.object({
  key: z.string(),
  title: z.string().nullable(),
  version: z.int(),
  deleted_by: z.string(),
  deleted_at: timestampField,
});
export type DeletedMemory = z.infer<typeof deletedMemorySchema>;

export const listDeleted = defineOperation({
  name: "list_deleted_memories",
  description: "List the deleted memories that can be restored, the latest first.",
  method: "GET",
  path: "/api/rooms/{room}/memory-deleted",
  input: z.object({ room: roomField, ...pageFields(50, 1000) }),
  output: z.array(deletedMemorySchema),
  access: "member",
  mutates: false,
});
