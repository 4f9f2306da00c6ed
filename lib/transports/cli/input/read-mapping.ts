import { CliError, UsageError } from "@/lib/agent-clients/errors";
import { LIMITS } from "@/lib/platform/config/limits";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { isMapping, type Mapping } from "@/lib/platform/text/parse-object";
import { readText } from "./read-text";

/**
 * A JSON or YAML file, or JSON given in place of its path. Every value stays the text that was
 * typed, because options are names: `1.10` is not `1.1`, nor `007` `7`.
 */
export async function readMapping(source: string): Promise<Mapping> {
  const isInline = source.trimStart().startsWith("{");
  const name = isInline ? "The text given" : source;
  const text = isInline ? source : await readText(source);
  const { default: yaml } = await import("yaml");

  let value: unknown;
  try {
    value = yaml.parse(text, { schema: "failsafe", customTags: ["null"], logLevel: "error" });
  } catch (error) {
    throw new CliError(`${name} is neither JSON nor YAML. ${errorMessage(error)}`);
  }
  if (!isMapping(value)) throw new CliError(`${name} must hold a mapping of names to values.`);
  if (isWithinDepth(value, LIMITS.jsonDepth)) return value;
  throw new CliError(
    `${name} is nested more than ${LIMITS.jsonDepth} levels deep. Look for an alias inside its own anchor.`,
  );
}

function isWithinDepth(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((item) => isWithinDepth(item, levels - 1));
}

export function parseJsonObject(text: string, what: string): Mapping {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new UsageError(`${what} is not JSON. ${errorMessage(error)}`);
  }
  if (isMapping(value)) return value;
  throw new UsageError(`${what} must be a JSON object, such as {"name": "value"}.`);
}
