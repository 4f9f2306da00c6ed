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

// A session's display name starts with its room's name, which cannot hold a colon.
const DISPLAY_NAME = /^([^:]+):session:(.+)$/;

export function toDisplayName(room: string, shortId: string): string {
  return `${room}:session:${shortId}`;
}

/** Undefined for anything else, such as a room's name or a session's id. */
export function readDisplayName(name: string): { room: string; shortId: string } | undefined {
  const [, room, shortId] = DISPLAY_NAME.exec(name) ?? [];
  return room && shortId ? { room, shortId } : undefined;
}

/** Of a room's name or a display name. */
export function roomNameOf(channel: string): string {
  return readDisplayName(channel)?.room ?? channel;
}

/** Of a short id or a display name. */
export function shortIdOf(reference: string): string {
  return readDisplayName(reference)?.shortId ?? reference;
}
