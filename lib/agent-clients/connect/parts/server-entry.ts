import { isDeepStrictEqual } from "node:util";
import type { ServerPart } from "../../adapters/adapter";
import { CliError } from "../../errors";
import { type DocumentFormat, isTable, type Table, tableAt, valueAt } from "../formats/document";
import { ADDRESS_FLAGS } from "../launcher";

const OUR_PROGRAM = /(^|[\\/])mycelium(-hall)?(\.[cm]js|\.cmd)?$/;

export function hasServer(format: DocumentFormat, text: string, { at }: ServerPart): boolean {
  return startsOurServer(tableAt(format.parse(text), at));
}

/** Fields, arguments and variables that the user has added to the entry stay. */
export function withServer(format: DocumentFormat, text: string, part: ServerPart): string {
  const { at, entry } = part;
  const present = tableAt(format.parse(text), at);
  if (Object.keys(present).length === 0) {
    const filled = Object.entries(entry).filter(([, value]) => !isDeepStrictEqual(value, {}));
    return format.set(text, at, Object.fromEntries(filled));
  }
  if (!startsOurServer(present)) {
    throw new CliError(`it already has a server named mycelium, which is not \`mycelium mcp\`.`);
  }

  let changed = text;
  const set = (path: string[], was: unknown, value: unknown): void => {
    if (!isDeepStrictEqual(was, value)) changed = format.set(changed, [...at, ...path], value);
  };
  for (const [field, value] of Object.entries(entry)) {
    const was = present[field];
    if (!isTable(value)) {
      set([field], was, merged(field, was, value));
      continue;
    }
    // An address that is no longer given goes, as it does from the hooks, or they would call two Halls.
    for (const name of Object.keys(ADDRESS_FLAGS)) {
      const held = valueAt(was, [name]);
      if (name in value) set([field, name], held, value[name]);
      else if (held !== undefined) changed = format.unset(changed, [...at, field, name]);
    }
  }
  return changed;
}

export function withoutServer(format: DocumentFormat, text: string, part: ServerPart): string {
  return hasServer(format, text, part) ? format.unset(text, part.at) : text;
}

function merged(field: string, was: unknown, ours: unknown): unknown {
  if (!Array.isArray(ours) || !Array.isArray(was))
    return field === "command" ? ours : (was ?? ours);
  if (!ours.includes("mcp")) return [...new Set([...was, ...ours])];

  // What comes before `mcp` finds the program, and what comes after is the user's to add to.
  const [program, flags] = splitAtMcp(ours);
  const [, theirs] = splitAtMcp(was);
  return [...program, ...(flags[0] && !theirs.includes(flags[0]) ? flags : []), ...theirs];
}

function splitAtMcp(words: readonly unknown[]): [unknown[], unknown[]] {
  const after = words.indexOf("mcp") + 1;
  return [words.slice(0, after), words.slice(after)];
}

function startsOurServer({ command, args }: Table): boolean {
  const words = [command, args].flat();
  return OUR_PROGRAM.test(String(words[words.indexOf("mcp") - 1]));
}
