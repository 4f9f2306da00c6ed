import { parse, stringify } from "smol-toml";
import type { FieldChanges, Fields } from "./yaml-block";

const FIRST_TABLE = /^\[\[?[\w."-]+\]\]?[ \t]*(?:#.*)?$/m;

/** A field at the margin, with the lines that its list or its long string goes on over. */
const ENTRY =
  /^"?([\w-]+)"?[ \t]*=[ \t]*(?:"""[^]*?"""|'''[^]*?'''|\[(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^\]"'])*\])?.*\n/gm;

/** Undefined unless it is valid TOML. Tables are left out, as nested YAML is. */
export function readToml(toml: string): Fields | undefined {
  try {
    const entries = Object.entries(parse(toml)).map(
      ([name, value]) =>
        [name, Array.isArray(value) ? value.flatMap(textOf) : (textOf(value)[0] ?? [])] as const,
    );
    return new Map(entries);
  } catch {
    return undefined;
  }
}

function textOf(value: unknown): string[] {
  if (value instanceof Date) return [value.toISOString()];
  return typeof value === "object" ? [] : [String(value)];
}

/** Edits the text and not a parsed copy, so that comments and other fields stay as they were typed. */
export function changeToml(toml: string, changes: FieldChanges): string {
  const end = FIRST_TABLE.exec(toml)?.index ?? toml.length;
  const pending = new Map(Object.entries(changes));
  const kept = toml.slice(0, end).replace(ENTRY, (entry, name: string) => {
    if (!pending.has(name)) return entry;
    const line = formatField(name, pending.get(name));
    pending.delete(name);
    return line;
  });
  const added = [...pending].map(([name, value]) => formatField(name, value));
  return kept + added.join("") + toml.slice(end);
}

function formatField(name: string, value: FieldChanges[string]): string {
  return value === undefined ? "" : `${stringify({ [name]: value }).trimEnd()}\n`;
}
