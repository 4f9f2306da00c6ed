import { isDeepStrictEqual } from "node:util";
import * as library from "smol-toml";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { CliError } from "../../errors";
import { type DocumentFormat, isTable, type KeyPath, type Table, valueAt } from "./document";
import { appendLines, cutLines } from "./lines";

/** They show a reader what is ours. Nothing goes by them, since Codex adds its tables between. */
const MARKS = ["# mycelium:start", "# mycelium:end"];

/** A header, a key with its value, a comment or a blank line. */
interface Statement {
  readonly text: string;
  /** The table that it opens, or the key that it sets. */
  readonly at?: KeyPath;
  readonly isHeader?: boolean;
}

export const toml: DocumentFormat = { parse, set, unset };

function parse(text: string): Table {
  try {
    return library.parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    throw new CliError(`it is not valid TOML. ${errorMessage(error)}`);
  }
}

function set(text: string, at: KeyPath, value: unknown): string {
  const changed = write(text, at, value);
  if (isToml(changed)) return changed;
  throw new CliError(`it has "${at[0]}" in a form that cannot be added to. Give it [headers].`);
}

function write(text: string, at: KeyPath, value: unknown): string {
  const statements = readStatements(text);
  const header = statements.findLast((one) => one.isHeader && isUnder(at, one.at));
  const lineAt = (path: KeyPath, held: unknown): string =>
    `${inlineKey(path.slice(header?.at?.length))} = ${inline(held)}\n`;

  // The value may stand in an inline table, which is then written again.
  const holder = statements.find((one) => !one.isHeader && isUnder(at, one.at));
  if (holder?.at) {
    const held = withValue(valueAt(parse(text), holder.at), at.slice(holder.at.length), value);
    return join(
      statements.map((one) => (one === holder ? { text: lineAt(holder.at ?? at, held) } : one)),
    );
  }
  if (isTable(value) && at.length === 2) {
    const fields = Object.entries(value).map(
      ([key, one]) => `${inlineKey([key])} = ${inline(one)}`,
    );
    const [start, end] = text.includes(MARKS[0] ?? "") ? [] : MARKS;
    return appendLines(
      text,
      [start, `[${inlineKey(at)}]`, ...fields, end].filter(Boolean).join("\n"),
    );
  }

  const from = header ? statements.indexOf(header) : -1;
  const next = statements.findIndex((one, index) => index > from && one.isHeader);
  const last = statements.slice(0, next === -1 ? undefined : next).findLastIndex((one) => one.at);
  const before = join(statements.slice(0, last + 1)).replace(/[^\n]$/, "$&\n");
  return before + lineAt(at, value) + join(statements.slice(last + 1));
}

function unset(text: string, at: KeyPath): string {
  const statements = readStatements(text);
  const holder = statements.find((one) => !one.isHeader && isUnder(at, one.at));
  if (holder?.at && holder.at.length < at.length) return write(text, at, undefined);

  const isWholeTable = at.length === 2;
  const isOurs = (one: Statement): boolean =>
    isUnder(one.at, at) || (isWholeTable && MARKS.includes(one.text.trim()));
  // The blank lines inside a run of ours go with it.
  const dropped = statements.map(
    (one, index) =>
      isOurs(one) ||
      (one.text === "\n" &&
        [statements[index - 1], statements[index + 1]].every((near) => near && isOurs(near))),
  );
  if (!isWholeTable) return join(statements.filter((_, index) => !dropped[index]));
  return cutLines(
    statements.map((one) => one.text),
    (index) => dropped[index] === true,
  );
}

/** A statement is the shortest run of lines that parses by itself. */
function readStatements(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: KeyPath = [];
  let run = "";
  for (const line of text.split(/(?<=\n)/)) {
    run += line;
    if (!isToml(run)) continue;

    const isHeader = run.trimStart().startsWith("[");
    const key = /^(?:"(?:\\.|[^"\\])*"|'[^']*'|[^"'=#])+=/.exec(run)?.[0];
    if (isHeader) table = keysOf(parse(run));
    const at = isHeader ? table : key && [...table, ...keysOf(parse(`${key} 0`))];
    statements.push({ text: run, at: at || undefined, isHeader });
    run = "";
  }
  return statements;
}

function isToml(text: string): boolean {
  try {
    return Boolean(parse(text));
  } catch {
    return false;
  }
}

function keysOf(value: unknown): string[] {
  const [field] = isTable(value) ? Object.entries(value) : [];
  return field ? [field[0], ...keysOf(field[1])] : [];
}

function isUnder(path: KeyPath | undefined, outer: KeyPath | undefined): boolean {
  return outer !== undefined && isDeepStrictEqual(path?.slice(0, outer.length), outer);
}

function withValue(outer: unknown, [key, ...rest]: KeyPath, value: unknown): unknown {
  if (key === undefined) return value;
  return { ...(outer as Table), [key]: withValue(valueAt(outer, [key]), rest, value) };
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (!isTable(value)) return library.stringify({ value }).slice("value = ".length).trim();
  const fields = Object.entries(value).filter(([, one]) => one !== undefined);
  return `{ ${fields.map(([key, one]) => `${inlineKey([key])} = ${inline(one)}`).join(", ")} }`;
}

function inlineKey(at: KeyPath): string {
  return at.map((key) => (/^[\w-]+$/.test(`${key}`) ? key : JSON.stringify(key))).join(".");
}

function join(statements: readonly Statement[]): string {
  return statements.map(({ text }) => text).join("");
}
