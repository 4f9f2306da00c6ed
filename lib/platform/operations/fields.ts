import * as z from "zod";
import { formatBytes } from "@/lib/platform/config/limits";

const CONTROL_OR_LINE_BREAK = /[\p{Cc}\p{Zl}\p{Zp}]/u;

/** Trimmed text that cannot start a new line in a file, a header or a terminal. */
export function singleLine(maxLength: number): z.ZodString {
  return z
    .string()
    .trim()
    .min(1, "must not be empty")
    .max(maxLength, `must be at most ${maxLength} characters`)
    .refine((text) => !CONTROL_OR_LINE_BREAK.test(text), {
      error: "must be one line, without control characters",
    });
}

/** Refuses, as too large rather than invalid, text or JSON of more than `maxBytes` in UTF-8. */
export function withinBytes<Schema extends z.ZodType>(schema: Schema, maxBytes: number): Schema {
  const fits = (value: unknown): boolean => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    // No UTF-16 unit takes more than three bytes.
    return 3 * text.length <= maxBytes || new TextEncoder().encode(text).length <= maxBytes;
  };
  return schema.refine(fits, {
    error: `is larger than the limit of ${formatBytes(maxBytes)}`,
    params: { tooLarge: true },
  });
}

const nameField = (): z.ZodString => singleLine(100).describe("An agent's or a person's name.");

const callerFields = z.registry<{ namesCaller: true }>();

/** The caller's own name. Wherever it stands in an input, a token can put only its handle in it. */
export const handleField = nameField().register(callerFields, { namesCaller: true });

/** A name that may be anybody's: a recipient, a filter, a seat that is expected. */
export const otherHandleField = nameField();

/** Also true of a field that was made from `handleField`, such as by `describe`. */
export function namesCaller(field: z.core.$ZodType): boolean {
  return callerFields.get(field) !== undefined;
}

export const roomField = singleLine(200).describe("The room's name.");

export const channelField = singleLine(200).describe(
  "The room's name, or a session's display name.",
);

export const timestampField = z.iso.datetime();

export function pageFields(
  defaultLimit: number,
  maxLimit: number,
): { limit: z.ZodDefault<z.ZodInt>; offset: z.ZodDefault<z.ZodInt> } {
  return {
    limit: z.int().min(1).max(maxLimit).default(defaultLimit).describe("How many to return."),
    offset: z.int().min(0).max(1e9).default(0).describe("How many to skip."),
  };
}
