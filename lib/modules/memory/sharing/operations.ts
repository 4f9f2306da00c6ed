import * as z from "zod";
import { LIMITS } from "@/lib/platform/config/limits";
import { defineOperation } from "@/lib/platform/operations/define";
import { handleField, roomField, withinBytes } from "@/lib/platform/operations/fields";
import { keyField } from "../key";

const MAX_NOTES = 50_000;

/** The room's own log of sessions stays with the Hall. */
export function isShared(key: string): boolean {
  return !key.startsWith("log/");
}

const digestField = z.string().max(64);

const folderFields = {
  room: roomField,
  handle: handleField.optional().describe("Who is doing it."),
  lineage: z
    .array(digestField)
    .max(2 * MAX_NOTES)
    .default([])
    .describe("The digest of every note that has ever been exported to the folder."),
};

export const exportRoom = defineOperation({
  name: "export_room",
  description:
    "Say what a folder needs to hold the room's notes and plan. Call it again while `has_more`. " +
    "A digest is the first 16 hex digits of the SHA-256 of the key, a newline and the text without its final newline.",
  method: "POST",
  path: "/api/rooms/{room}/export",
  input: z.object({
    ...folderFields,
    held: z
      .array(z.object({ key: keyField, digest: digestField }))
      .max(MAX_NOTES)
      .default([])
      .describe("What the folder holds now."),
  }),
  output: z.object({
    write: z.array(z.object({ key: keyField, text: z.string() })),
    remove: z.array(keyField),
    unchanged: z.array(keyField),
    unmerged: z.array(keyField).describe("The folder has changes to these that the room lacks."),
    has_more: z.boolean(),
  }),
  access: "member",
  mutates: "state",
  actor: ({ handle }) => handle,
});

const importReportSchema = z.object({
  added: z.array(z.string()),
  updated: z.array(z.string()),
  merged: z.array(z.string()).describe("Both sides had changed these, in different places."),
  conflicts: z.array(z.string()).describe("These now hold both texts, between conflict markers."),
  deleted: z.array(z.string()),
  skipped: z.array(z.object({ key: z.string(), reason: z.string() })),
});
export type ImportReport = z.infer<typeof importReportSchema>;

export const importRoom = defineOperation({
  name: "import_room",
  description: "Merge notes from an exported folder into the room. No text of either side is lost.",
  method: "POST",
  path: "/api/rooms/{room}/import",
  input: z.object({
    ...folderFields,
    notes: z
      .array(z.object({ key: keyField, text: withinBytes(z.string(), 2 * LIMITS.memoryBytes) }))
      .max(100),
    all_keys: z
      .array(keyField)
      .max(MAX_NOTES)
      .nullish()
      .describe(
        "Every key in the folder. With it, notes that were removed there are deleted here.",
      ),
  }),
  output: importReportSchema,
  access: "member",
  mutates: "state",
  actor: ({ handle }) => handle,
});
