import { LRUCache } from "lru-cache";
import { type Document, isMap, isScalar, isSeq, parseDocument, stringify, visit } from "yaml";

/** Values are text as typed: `007` is no number and `2026-05-26` no date. */
export type Fields = ReadonlyMap<string, string | readonly string[]>;

/** An undefined value removes its field. */
export type FieldChanges = Readonly<
  Record<string, string | number | Date | readonly string[] | undefined>
>;

export interface YamlReading {
  /** Absent when the block is no mapping. */
  readonly fields?: Fields;
  readonly fault?: string;
}

/** One top-level field with the lines that continue it, or a line that belongs to no field. */
interface Entry {
  readonly name?: string;
  text: string;
}

const FIELD_START =
  /^(?:"([^"]*)"|'([^']*)'|([^\s#:"'-](?:[^:]*[^ \t:])?))[ \t]*:(?=\s|$)|^([\w-]+):/;
const NULLS = new Set(["", "~", "null", "Null", "NULL"]);

/** A file that the Hall writes is read back, read again for the watcher, and read before the next write. */
const readings = new LRUCache<string, YamlReading>({
  max: 100,
  memoMethod: (yaml) => readAnew(yaml),
});

/** A mapping with a fault in it, such as `title: DB: pick`, still gives its fields. */
export function readYaml(yaml: string): YamlReading {
  // A copy, as a slice of a string keeps the whole of it in memory.
  return readings.memo(structuredClone(yaml));
}

function readAnew(yaml: string): YamlReading {
  if (yaml.trim() === "") return { fields: new Map() };
  const document = parse(yaml);
  const fault = findFault(document);
  if (fault === undefined) return isMap(document.contents) ? { fields: fieldsOf(document) } : {};

  const entries = splitEntries(yaml).filter(({ text }) => !/^\s*(#|$)/.test(text));
  if (!entries.some(({ name }) => name !== undefined)) return {};
  if (entries.some(({ name }) => name === undefined)) return { fault };
  return { fields: new Map(entries.flatMap(salvage)), fault };
}

/** Edits the text and not a parsed copy, so that comments and other fields stay as they were typed. */
export function changeYaml(yaml: string, changes: FieldChanges): string {
  const pending = new Map(Object.entries(changes));
  const kept = splitEntries(inBlockStyle(yaml)).map(({ name, text }) => {
    if (name === undefined || !Object.hasOwn(changes, name)) return text;
    const line = formatField(name, pending.get(name));
    pending.delete(name);
    return line;
  });
  const added = [...pending].map(([name, value]) => formatField(name, value));
  return [...kept, ...added].join("");
}

/** `under` with each field of `over` in the place of its own, and the rest of `over` after it. */
export function overlayYaml(under: string, over: string): string {
  const given = splitEntries(inBlockStyle(over));
  const kept = splitEntries(inBlockStyle(under)).map((entry) => {
    const at = given.findIndex(({ name, text }) =>
      name === undefined ? text === entry.text : name === entry.name,
    );
    return at === -1 ? entry : (given.splice(at, 1)[0] ?? entry);
  });
  return [...kept, ...given].map(({ text }) => text).join("");
}

/** Each top-level field's lines as they were typed, by its name. */
export function entriesOf(yaml: string): Map<string, string> {
  const entries = splitEntries(inBlockStyle(yaml));
  return new Map(entries.flatMap(({ name, text }) => (name === undefined ? [] : [[name, text]])));
}

function parse(yaml: string): Document {
  return parseDocument(yaml, { schema: "failsafe", prettyErrors: false, logLevel: "silent" });
}

function findFault(document: Document): string | undefined {
  let fault = document.errors[0]?.message;
  if (fault !== undefined) return fault;

  const anchors = new Set<string>();
  visit(document, {
    Value: (_key, node) => void (node.anchor && anchors.add(node.anchor)),
    Alias: (_key, { source }) => {
      if (!anchors.has(source)) fault ??= `*${source} refers to an anchor that is not set`;
    },
  });
  return fault;
}

function fieldsOf({ contents }: Document): Map<string, string | string[]> {
  const fields = new Map<string, string | string[]>();
  for (const { key, value } of isMap(contents) ? contents.items : []) {
    const [name] = textOf(key);
    const read = isSeq(value) ? value.items.flatMap(itemsOf) : textOf(value)[0];
    if (name !== undefined && read !== undefined) fields.set(name, read);
  }
  return fields;
}

/** To YAML, a `[[wikilink]]` without quotes is a list in a list. */
function itemsOf(node: unknown): string[] {
  if (!isSeq(node)) return textOf(node);
  const inner = node.items.flatMap((item) => (isSeq(item) ? item.items : item)).flatMap(textOf);
  return inner.length > 0 ? [`[[${inner.join(", ")}]]`] : [];
}

function textOf(node: unknown): string[] {
  if (!isScalar(node)) return [];
  const text = String(node.source ?? node.value);
  return node.type === "PLAIN" && NULLS.has(text) ? [] : [text];
}

function salvage({ name = "", text }: Entry): [string, string | string[]][] {
  const document = parse(text.replace(/^\t+/gm, "  "));
  if (findFault(document) === undefined && isMap(document.contents)) return [...fieldsOf(document)];
  return [[name, text.replace(FIELD_START, "").trim()]];
}

function splitEntries(yaml: string): Entry[] {
  const entries: Entry[] = [];
  let field: Entry | undefined;
  // Comments and blank lines are a field's own only if more of the field follows them.
  let loose: Entry[] = [];
  for (const text of yaml.match(/[^\n]*\n/g) ?? []) {
    if (/^(#|\s*$)/.test(text)) {
      loose.push({ text });
      continue;
    }
    if (field && continues(field, text)) {
      field.text += loose.map((line) => line.text).join("") + text;
    } else {
      const name = FIELD_START.exec(text)
        ?.slice(1)
        .find((group) => group !== undefined);
      const entry = { name, text };
      entries.push(...loose, entry);
      field = name === undefined ? undefined : entry;
    }
    loose = [];
  }
  return [...entries, ...loose];
}

/** A list may sit at the margin, but only under a field with nothing after its colon. */
function continues(field: Entry, line: string): boolean {
  if (/^[ \t\]}]/.test(line)) return true;
  return /^-\s/.test(line) && /^[^\n]*:[ \t]*(#[^\n]*)?\n/.test(field.text);
}

/** A mapping in braces, or an indented one, has no field at the margin to edit. */
function inBlockStyle(yaml: string): string {
  if (!/^(?:[ \t]*(?:#[^\n]*)?\n)*[ {]/.test(yaml)) return yaml;
  const document = parse(yaml);
  if (findFault(document) !== undefined || !isMap(document.contents)) return yaml;
  document.contents.flow = false;
  return document.toString({ lineWidth: 0 });
}

/**
 * By the field's JSON, since the same authors are named at every write. It quotes whatever a YAML 1.1
 * reader, as most are, would not take for text.
 */
const lines = new LRUCache<string, string>({
  max: 100,
  memoMethod: (field) =>
    stringify(JSON.parse(field), { compat: "yaml-1.1", lineWidth: 0, blockQuote: false }),
});

function formatField(name: string, value: FieldChanges[string]): string {
  if (value === undefined) return "";
  if (value instanceof Date) return `${name}: ${value.toISOString()}\n`;
  if (typeof value === "number") return `${name}: ${value}\n`;
  return lines.memo(JSON.stringify({ [name]: value }));
}
