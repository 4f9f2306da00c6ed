import { formatBytes } from "@/lib/platform/config/limits";
import { parseObject } from "@/lib/platform/text/parse-object";
import { changeToml, readToml } from "./toml-block";
import { changeYaml, type FieldChanges, type Fields, overlayYaml, readYaml } from "./yaml-block";

export interface Parts {
  /** All that comes before the body, as typed; empty where the file has no frontmatter. */
  readonly header: string;
  /** The lines between the `---` fences, or Hugo's JSON, which is YAML too. */
  readonly yaml?: string;
  /** The lines between Hugo's `+++` fences. */
  readonly toml?: string;
  readonly fields: Fields;
  readonly body: string;
  /** What is wrong with the frontmatter, or with a block that was meant to be one. */
  readonly fault?: string;
}

const MAX_FRONTMATTER_BYTES = 64 * 1024;
const OPENING_FENCE = /^\s*---[ \t]*\n/;
const CLOSING_FENCE = /(?<=^|\n)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const FIELD_LINE = /^[\w-]+:\s/;
const TOML_BLOCK = /^\s*\+\+\+[ \t]*\n([^]*?)(?<=\n)\+\+\+[ \t]*(?:\n|$)/;
const JSON_BLOCK = /^\{[ \t]*\n[^]*?\n\}[ \t]*\n(?=\s*[^\s{[])/;

/** `text` has `\n` line ends. A block that is not a mapping is part of the body. */
export function splitFrontmatter(text: string): Parts {
  const bodyOnly: Parts = { header: "", fields: new Map(), body: text };
  const opening = OPENING_FENCE.exec(text);
  if (!opening) return splitHugoFrontmatter(text) ?? bodyOnly;

  const rest = text.slice(opening[0].length);
  const closing = CLOSING_FENCE.exec(rest);
  if (!closing || closing.index > MAX_FRONTMATTER_BYTES) {
    const fault = `No closing --- within ${formatBytes(MAX_FRONTMATTER_BYTES)}`;
    return FIELD_LINE.test(rest) ? { ...bodyOnly, fault } : bodyOnly;
  }

  const yaml = rest.slice(0, closing.index);
  const { fields, fault } = readYaml(yaml);
  if (!fields) return { ...bodyOnly, fault };

  const length = opening[0].length + closing.index + closing[0].length;
  return { ...cutAt(text, length), yaml, fields, fault };
}

function splitHugoFrontmatter(text: string): Parts | undefined {
  const start = text.slice(0, MAX_FRONTMATTER_BYTES);
  const [fenced, toml] = TOML_BLOCK.exec(start) ?? [];
  if (fenced && toml !== undefined) {
    const fields = readToml(toml);
    return fields && { ...cutAt(text, fenced.length), toml, fields };
  }

  // Without a title, an object at the top of a note is more likely its content.
  const [json] = JSON_BLOCK.exec(start) ?? [];
  const fields = json && parseObject(json)?.title ? readYaml(json).fields : undefined;
  return json && fields ? { ...cutAt(text, json.length), yaml: json, fields } : undefined;
}

function cutAt(text: string, length: number): Pick<Parts, "header" | "body"> {
  const header = text.slice(0, length);
  return { header: header.endsWith("\n") ? header : `${header}\n`, body: text.slice(length) };
}

export function joinFrontmatter(yaml: string, body: string): string {
  return `---\n${yaml}---\n${body}`;
}

/** A header by itself. JSON is frontmatter only where a body follows it. */
export function readHeader(header: string): Parts {
  return splitFrontmatter(`${header}body`);
}

/** The header with these fields set or removed, and its other lines as they were typed. */
export function changeHeader({ yaml = "", toml }: Parts, changes: FieldChanges): string {
  if (toml !== undefined) return `+++\n${changeToml(toml, changes)}+++\n`;
  return joinFrontmatter(changeYaml(yaml, changes), "");
}

/** One header with the fields of both. Where both have a field, it is `over`'s. */
export function overlayHeader(under: Parts, over: Parts): Parts {
  if (under.header === "" || over.header === "") return over.header ? over : under;
  if (under.yaml !== undefined && over.yaml !== undefined) {
    return readHeader(joinFrontmatter(overlayYaml(under.yaml, over.yaml), ""));
  }

  const missing = [...under.fields].filter(([name]) => !over.fields.has(name));
  return readHeader(changeHeader(over, Object.fromEntries(missing)));
}

/** Hugo and Obsidian ignore the case of a field's name, and decision records vary its dashes. */
export function spellingsOf(fields: Fields, ...names: string[]): string[] {
  return [...fields.keys()].filter((name) =>
    names.includes(name.toLowerCase().replace(/[-_ ]/g, "")),
  );
}

/** All the values under any spelling of these names, which are given in lower case and undashed. */
export function valuesOf(fields: Fields, ...names: string[]): string[] {
  return spellingsOf(fields, ...names).flatMap((name) => fields.get(name) ?? []);
}
