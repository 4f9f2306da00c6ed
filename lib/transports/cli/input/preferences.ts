import type { Command } from "commander";
import type { DeclaredPreferences } from "@/lib/modules/sessions/contract";
import { isMapping } from "@/lib/platform/text/parse-object";
import { commaList, optionLists, scoreLists, toNumber } from "./flags";
import { readMapping } from "./read-mapping";

export interface PreferenceFlags {
  readonly rank?: Record<string, string[]>;
  readonly priorities?: string[];
  readonly never?: Record<string, string[]>;
  readonly score?: Record<string, Record<string, number>>;
  readonly minimum?: number;
  readonly preferences?: string;
}

export function withPreferenceFlags(command: Command): Command {
  return command
    .optionsGroup("Private preferences (only the mediator sees them; they save rounds):")
    .option("--rank <issue=best,next>", "an issue's options, best first; repeatable", optionLists)
    .option("--priorities <issue,issue>", "the issues, most important first", commaList)
    .option("--never <issue=option,option>", "options you would refuse; repeatable", optionLists)
    .option("--score <issue=option:points,...>", "points for each option; repeatable", scoreLists)
    .option("--minimum <points>", "the fewest points that you would accept", toNumber)
    .option(
      "--preferences <file>",
      "JSON or YAML with scores, minimum, ranking, priorities, never; flags win",
    );
}

/** Undefined if none were given. The Hall checks what the file holds. */
export async function readPreferences(
  flags: PreferenceFlags,
): Promise<DeclaredPreferences | undefined> {
  const declared = flags.preferences ? await readMapping(flags.preferences) : {};
  for (const part of ["scores", "minimum"]) {
    if (part in declared) declared[part] = asNumbers(declared[part]);
  }

  const { rank: ranking, score: scores, priorities, never, minimum } = flags;
  for (const [part, value] of Object.entries({ ranking, scores, priorities, never, minimum })) {
    const inFile = declared[part];
    if (isMapping(value) && isMapping(inFile)) declared[part] = { ...inFile, ...value };
    else if (value !== undefined) declared[part] = value;
  }
  return Object.keys(declared).length > 0 ? declared : undefined;
}

function asNumbers(value: unknown): unknown {
  if (isMapping(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asNumbers(item)]));
  }
  const isNumeric = typeof value === "string" && value.trim() !== "" && Number.isFinite(+value);
  return isNumeric ? Number(value) : value;
}
