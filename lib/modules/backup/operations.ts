import * as z from "zod";
import { defineOperation } from "@/lib/platform/operations/define";

const contentsSchema = z.object({
  created_at: z.iso.datetime(),
  rooms: z.int(),
  files: z.int().describe("In the rooms."),
  rows: z.int(),
});

const restoredSchema = contentsSchema.extend({
  kept_in: z.string().nullable().describe("The folder on the server that holds what was replaced."),
});

export type Contents = z.infer<typeof contentsSchema>;
export type Restored = z.infer<typeof restoredSchema>;

export const backUpHall = defineOperation({
  name: "back_up_hall",
  description: "Download the whole Hall as one archive. It holds the Hall's secrets.",
  method: "POST",
  path: "/api/backup",
  input: z.object({}),
  output: z.custom<Download>(),
  access: "owner",
  mutates: false,
  archive: "download",
});

export const restoreHall = defineOperation({
  name: "restore_hall",
  description: "Replace the whole Hall with the archive in the body.",
  method: "POST",
  path: "/api/restore",
  input: z.object({
    force: z.boolean().default(false).describe("Replace a Hall that holds data, and keep that."),
  }),
  output: restoredSchema,
  access: "owner",
  mutates: "state",
  archive: "upload",
});

export interface Download {
  readonly bytes: number;
  readonly body: ReadableStream<Uint8Array>;
}
