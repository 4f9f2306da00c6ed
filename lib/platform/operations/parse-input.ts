import type * as z from "zod";
import { LIMITS } from "@/lib/platform/config/limits";
import { HallError } from "@/lib/platform/errors/hall-error";
import { errorMessage } from "@/lib/platform/errors/system-error";

type Path = readonly PropertyKey[];

const MAX_ISSUES_SHOWN = 5;
const MAX_KEY_SHOWN = 200;

/** Checks input against a schema, and refuses it in words that name each bad field. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): z.output<Schema> {
  checkStorable(input, [], { values: 0 });
  const result = schema.safeParse(input, { error: wordIssue });
  if (result.success) return result.data;

  const { issues } = result.error;
  const isTooLarge = issues.some((issue) => issue.code === "custom" && issue.params?.tooLarge);
  const shown = issues.slice(0, MAX_ISSUES_SHOWN);
  const more = issues.length > shown.length ? `; and ${issues.length - shown.length} more` : "";
  throw new HallError(
    isTooLarge ? "too_large" : "invalid",
    `${shown.map((issue) => `${nameOf(issue.path)}: ${issue.message}`).join("; ")}${more}.`,
    { fields: shown.map((issue) => nameOf(issue.path)) },
  );
}

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
  if (issue.code === "invalid_key") return `is not a valid name (${issue.issues[0]?.message})`;
  return issue.input === undefined ? "is required" : undefined;
}

/** Refuses what a database or a file could not give back as it was sent. */
function checkStorable(value: unknown, path: Path, seen: { values: number }): void {
  // zod keeps a complaint for each bad item, and 8 MB can hold four million items.
  if (++seen.values > LIMITS.jsonValues) {
    throw new HallError(
      "too_large",
      `The input holds more than ${LIMITS.jsonValues.toLocaleString("en")} values. Send it in parts.`,
    );
  }
  if (typeof value === "string") return checkText(value, path);
  if (typeof value === "number" && !Number.isFinite(value)) refuse(path, "is not a finite number");
  if (typeof value !== "object" || value === null) return;
  if (path.length >= LIMITS.jsonDepth) {
    refuse(path.slice(0, 3), `is nested more than ${LIMITS.jsonDepth} levels deep`);
  }

  for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    if (key === "__proto__") refuse(path, "cannot have a key named __proto__");
    if (typeof key === "string") checkText(key, path);
    checkStorable(item, [...path, key], seen);
  }
}

function checkText(text: string, path: Path): void {
  if (text.includes("\0")) refuse(path, "must not contain a NUL character");
  if (!text.isWellFormed()) refuse(path, "holds half of a surrogate pair, so it is not Unicode");
}

function refuse(path: Path, problem: string): never {
  throw new HallError("invalid", `${nameOf(path)}: ${problem}.`, { fields: [nameOf(path)] });
}

function nameOf(path: Path): string {
  const steps = path.map((key) =>
    typeof key === "number" ? `[${key}]` : `.${String(key).slice(0, MAX_KEY_SHOWN).toWellFormed()}`,
  );
  return steps.join("").replace(/^\./, "") || "input";
}

export function parseJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch (error) {
    throw new HallError("invalid", `The body is not valid JSON: ${errorMessage(error)}.`, {
      code: "invalid_json",
    });
  }
}

export function decodeUtf8(body: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(body);
  } catch {
    throw new HallError("invalid", "The body is not UTF-8. Send JSON in that encoding.");
  }
}
