import { jsonrepair } from "jsonrepair";
import type * as z from "zod";

const MAX_ANSWER_LENGTH = 50_000;

/**
 * The JSON object in a model's text, past any code fence, chatter or slips of syntax.
 * An item of a list that does not fit the schema is dropped, and the rest are kept.
 */
export function readAnswer<Answer>(text: string, schema: z.ZodType<Answer>): Answer | undefined {
  const value = findObject(text.slice(0, MAX_ANSWER_LENGTH));
  if (!value) return undefined;
  const result = schema.safeParse(value);
  if (result.success) return result.data;

  const faults = new Set(result.error.issues.map(({ path }) => path.slice(0, 2).join(".")));
  const pruned = Object.entries(value).map(([field, items]) => [
    field,
    Array.isArray(items) ? items.filter((_, index) => !faults.has(`${field}.${index}`)) : items,
  ]);
  return schema.safeParse(Object.fromEntries(pruned)).data;
}

function findObject(text: string): object | undefined {
  // Ending at the last brace also drops the item in which a long answer was cut off.
  const json = text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1);
  try {
    const value: unknown = JSON.parse(jsonrepair(json), tidy);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Every text becomes one line that a database and a terminal can take, and null means absent. */
function tidy(_key: string, value: unknown): unknown {
  if (typeof value !== "string") return value ?? undefined;
  return value
    .toWellFormed()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}
