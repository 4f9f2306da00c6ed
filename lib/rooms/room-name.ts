import * as z from "zod";

const MAX_CHARACTERS = 100;
/** Most file systems take 255 bytes for a name, which 100 Chinese characters exceed. */
const MAX_BYTES = 255;
const ALLOWED = /^[\p{L}\p{N}_-][\p{L}\p{M}\p{N}._-]*$/u;

export const roomNameSchema = z
  .string()
  .regex(ALLOWED, "must be letters, digits, '.', '_' and '-', and not start with a dot")
  .refine(
    (name) =>
      [...name].length <= MAX_CHARACTERS && new TextEncoder().encode(name).length <= MAX_BYTES,
    `must be at most ${MAX_CHARACTERS} characters and ${MAX_BYTES} bytes`,
  )
  .describe("Letters of any script, digits, '.', '_' and '-'; no leading dot.");

export function isRoomName(name: string): boolean {
  return roomNameSchema.safeParse(name).success;
}
