import * as z from "zod";
import { HallError } from "@/lib/platform/errors/hall-error";
import { handleField, roomField } from "@/lib/platform/operations/fields";

/** A door that knows the room or the agent supplies them, so both are optional. */
export const whoAndWhere = {
  room: roomField.optional().describe(""),
  handle: handleField.optional().describe("Your name"),
};

export const offsetField = z.int().min(0).optional().describe("From next_offset");

export const PAGE_SIZE = 20;

/** The field that tells a model where the next page starts, if there is one. */
export function nextOffset(offset: number, shown: number, total: number): { next_offset?: number } {
  return offset + shown < total ? { next_offset: offset + shown } : {};
}

/** A field that only some of a tool's actions need, so that its schema cannot require it. */
export function needed<Value>(
  value: Value | null | undefined,
  field: string,
  action: string,
): Value {
  if (value != null) return value;
  throw new HallError("invalid", `${field}: is required for the action ${action}.`, {
    fields: [field],
  });
}
