import { CliError } from "../../errors";

export type Table = Readonly<Record<string, unknown>>;

/** Keys of tables, and indexes of lists. */
export type KeyPath = readonly (string | number)[];

/** A format of settings, edited as text so that the user's comments and layout stay. */
export interface DocumentFormat {
  /** Throws a `CliError` that says what is wrong with the text. */
  parse(text: string): Table;
  /** Makes what is missing on the way. An index past a list's end appends. */
  set(text: string, at: KeyPath, value: unknown): string;
  /** Undoes `set`, with the tables and lists that this leaves empty. */
  unset(text: string, at: KeyPath): string;
}

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(table: unknown, at: KeyPath): unknown {
  return at.reduce((outer, key) => (outer as Table | undefined)?.[key], table);
}

export function tableAt(settings: Table, at: KeyPath): Table {
  const value = valueAt(settings, at) ?? {};
  if (isTable(value)) return value;
  throw new CliError(`its "${at.join(".")}" is not an object.`);
}

export function listAt(settings: Table, at: KeyPath): readonly unknown[] {
  const value = valueAt(settings, at) ?? [];
  if (Array.isArray(value)) return value;
  throw new CliError(`its "${at.join(".")}" is not a list.`);
}
