import { formatBytes } from "@/lib/platform/config/limits";
import { sha256 } from "@/lib/platform/crypto/secrets";
import { type Fields, readYaml } from "./yaml-block";

/** What a markdown file says, whatever the index remembers of it. */
export interface Note {
  /** Of the whole text, so it ignores the encoding and the line ends but not the frontmatter. */
  readonly hash: string;
  readonly yaml?: string;
  /** Without its final newline, so that a file that lacks one reads the same. */
  readonly body: string;
  readonly title?: string;
  readonly tags: readonly string[];
  /** The words of the frontmatter that the Hall does not keep itself. */
  readonly description: string;
  /** The body is an object's JSON. */
  readonly isObject: boolean;
  readonly version?: number;
  readonly createdBy?: string;
  readonly updatedBy?: string;
  readonly createdAt?: Date;
  readonly updatedAt?: Date;
  readonly fault?: string;
}

const OWN_FIELDS = new Set([
  "key",
  "created_by",
  "version",
  "created_at",
  "updated_at",
  "updated_by",
  "tags",
  "value_type",
]);

const MAX_LABEL_LENGTH = 300;
const ATX_HEADING = /^\s*#{1,6}[ \t]+([^\n]+)/;
const SETEXT_HEADING = /^\s*([^\n]+)\n {0,3}=+[ \t]*(?:\n|$)/;

/** `text` has `\n` line ends. */
export function parseNote(text: string): Note {
  const { yaml, fields, body, fault } = splitFrontmatter(text);
  return {
    hash: sha256(withoutFinalNewline(text)),
    yaml,
    body: withoutFinalNewline(body),
    title: labelOf(fields, "title") ?? openingHeading(body),
    tags: tagsOf(fields),
    description: [...fields]
      .flatMap(([name, value]) => (OWN_FIELDS.has(name) || name === "title" ? [] : value))
      .join("\n"),
    isObject: fields.get("value_type") === "json",
    version: versionOf(fields),
    createdBy: labelOf(fields, "created_by"),
    updatedBy: labelOf(fields, "updated_by"),
    createdAt: dateOf(fields, "created_at"),
    updatedAt: dateOf(fields, "updated_at"),
    fault,
  };
}

export function withoutFinalNewline(text: string): string {
  return text.endsWith("\n") ? text.slice(0, -1) : text;
}

/** YAML's escapes can spell any character, even those that the database refuses. */
function toLabel(text: string): string | undefined {
  const oneLine = text.slice(0, MAX_LABEL_LENGTH).replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ");
  return oneLine.toWellFormed().trim() || undefined;
}

function labelOf(fields: Fields, name: string): string | undefined {
  const value = fields.get(name);
  return typeof value === "string" ? toLabel(value) : undefined;
}

function openingHeading(body: string): string | undefined {
  const opening = body.slice(0, 2 * MAX_LABEL_LENGTH);
  const heading = (ATX_HEADING.exec(opening) ?? SETEXT_HEADING.exec(opening))?.[1];
  return heading && toLabel(heading.replace(/\s#+\s*$/, ""));
}

function tagsOf(fields: Fields): string[] {
  const value = fields.get("tags") ?? [];
  const tags = typeof value === "string" ? value.replace(/^\[|\]$/g, "").split(",") : value;
  return [...new Set(tags.flatMap((tag) => toLabel(tag) ?? []))];
}

/** Nine digits leave a 32-bit column room to count on. */
function versionOf(fields: Fields): number | undefined {
  const text = labelOf(fields, "version") ?? "";
  return /^\d{1,9}$/.test(text) ? Number(text) || undefined : undefined;
}

/** A time without a zone is UTC, as in YAML. */
function dateOf(fields: Fields, name: string): Date | undefined {
  const iso = /^([1-8]\d{3}-\d\d-\d\d)(?:[T ](\d\d:\d\d[\d:.]*) ?(Z|[+-]\d\d:?\d\d)?)?$/i;
  const [, day, time = "00:00", zone = "Z"] = iso.exec(labelOf(fields, name) ?? "") ?? [];
  const date = new Date(`${day}T${time}${zone}`);
  return Number.isNaN(date.getTime()) ? undefined : date;
}

export interface Parts {
  /** The lines between the `---` fences; absent where the file has no frontmatter. */
  readonly yaml?: string;
  readonly fields: Fields;
  readonly body: string;
  /** What is wrong with the frontmatter, or with a block that was meant to be one. */
  readonly fault?: string;
}

const MAX_FRONTMATTER_BYTES = 64 * 1024;
const OPENING_FENCE = /^\s*---[ \t]*\n/;
const CLOSING_FENCE = /(?<=^|\n)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const FIELD_LINE = /^[\w-]+:\s/;

/** `text` has `\n` line ends. A block that is not a mapping is part of the body. */
export function splitFrontmatter(text: string): Parts {
  const bodyOnly: Parts = { fields: new Map(), body: text };
  const opening = OPENING_FENCE.exec(text);
  if (!opening) return bodyOnly;

  const rest = text.slice(opening[0].length);
  const closing = CLOSING_FENCE.exec(rest);
  if (!closing || closing.index > MAX_FRONTMATTER_BYTES) {
    const fault = `No closing --- within ${formatBytes(MAX_FRONTMATTER_BYTES)}`;
    return FIELD_LINE.test(rest) ? { ...bodyOnly, fault } : bodyOnly;
  }

  const yaml = rest.slice(0, closing.index);
  const { fields, fault } = readYaml(yaml);
  if (!fields) return { ...bodyOnly, fault };
  return { yaml, fields, body: rest.slice(closing.index + closing[0].length), fault };
}

export function joinFrontmatter(yaml: string, body: string): string {
  return `---\n${yaml}---\n${body}`;
}
