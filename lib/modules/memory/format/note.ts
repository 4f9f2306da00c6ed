import { sha256 } from "@/lib/platform/crypto/secrets";
import { splitFrontmatter, spellingsOf, valuesOf } from "./frontmatter";
import { withoutCode, withoutFences } from "./links";
import { readStatus, type Status } from "./status";
import type { Fields } from "./yaml-block";

/** What a markdown file says, whatever the index remembers of it. */
export interface Note extends Status {
  /** Of the whole text, so it ignores the encoding and the line ends but not the frontmatter. */
  readonly hash: string;
  /** The frontmatter as typed, with its fences; empty where there is none. */
  readonly header: string;
  /** Without its final newline, so that a file that lacks one reads the same. */
  readonly body: string;
  readonly title?: string;
  readonly tags: readonly string[];
  /** Obsidian's `#tags` in the body, and Hugo's categories. A filter finds them as it does `tags`. */
  readonly otherTags: readonly string[];
  readonly aliases: readonly string[];
  /** The words of the frontmatter that the Hall does not keep itself. */
  readonly description: string;
  /** The body is an object's JSON. */
  readonly isObject: boolean;
  /** The body holds the markers of a merge that nobody has resolved. */
  readonly hasConflict: boolean;
  readonly version?: number;
  readonly createdBy?: string;
  readonly updatedBy?: string;
  readonly createdAt?: Date;
  readonly updatedAt?: Date;
  readonly fault?: string;
}

/** Where the Hall counts versions in a note whose `version` is its author's. */
export const SPARE_VERSION_FIELD = "hall_version";

/** Those that say when and by whom a note was last written, and nothing of its content. */
const STAMP_FIELDS = ["created_by", "created_at", "updated_at", "updated_by", SPARE_VERSION_FIELD];
const OWN_FIELDS = new Set([...STAMP_FIELDS, "key", "version", "title", "tags", "value_type"]);

const MAX_LABEL_LENGTH = 300;
const MAX_INLINE_TAGS = 200;
const ATX_HEADING = /^\s*#{1,6}[ \t]+([^\n]+)/;
const SETEXT_HEADING = /^\s*([^\n]+)\n {0,3}=+[ \t]*(?:\n|$)/;
const INLINE_TAG = /(?<=^|\s)#([\p{L}\p{M}\p{N}_/-]{1,100})/gu;
const CONFLICT_MARKERS = [/^<{7}(?: |$)/m, /^>{7}(?: |$)/m];

/** `text` has `\n` line ends. */
export function parseNote(text: string): Note {
  const { header, fields, body, fault } = splitFrontmatter(text);
  const isObject = fields.get("value_type") === "json";
  return {
    hash: sha256(withoutFinalNewline(text)),
    header,
    body: withoutFinalNewline(body),
    title: labelOf(fields, spellingsOf(fields, "title")[0] ?? "title") ?? openingHeading(body),
    tags: tagsOf(fields),
    otherTags: otherTagsOf(fields, isObject ? "" : body),
    aliases: toLabels(listOf(fields, "aliases", "alias")),
    description: [...fields]
      .flatMap(([name, value]) => (OWN_FIELDS.has(name) && !isForeign(name, value) ? [] : value))
      .join("\n"),
    isObject,
    hasConflict: hasConflict(text),
    version: versionOf(fields, SPARE_VERSION_FIELD) ?? versionOf(fields, "version"),
    createdBy: labelOf(fields, "created_by"),
    updatedBy: labelOf(fields, "updated_by"),
    createdAt: dateOf(fields, "created_at"),
    updatedAt: dateOf(fields, "updated_at"),
    fault,
    ...readStatus(fields, body),
  };
}

/** A ticket's key or a release's number, which is worth finding the note by. */
function isForeign(name: string, value: string | readonly string[]): boolean {
  if (name === "key") return /^[A-Z]+-\d+$/.test(String(value));
  return name === "version" && !/^\d+$/.test(String(value));
}

export function withoutFinalNewline(text: string): string {
  return text.endsWith("\n") ? text.slice(0, -1) : text;
}

/** The whole text of a note's file. */
export function textOf({ header, body }: { header: string | null; body: string }): string {
  return (header ?? "") + (body === "" ? "" : `${body}\n`);
}

/** YAML's escapes can spell any character, even those that the database refuses. */
function toLabel(text: string): string | undefined {
  const oneLine = text.slice(0, MAX_LABEL_LENGTH).replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ");
  return oneLine.toWellFormed().trim() || undefined;
}

function toLabels(texts: readonly string[]): string[] {
  return [...new Set(texts.flatMap((text) => toLabel(text) ?? []))];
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

/** A list, or text with commas between its items. */
function listOf(fields: Fields, ...names: string[]): string[] {
  return spellingsOf(fields, ...names).flatMap((name) => {
    const value = fields.get(name) ?? [];
    return typeof value === "string" ? value.replace(/^\[|\]$/g, "").split(/,| (?=#)/) : value;
  });
}

export function tagsOf(fields: Fields): string[] {
  return toLabels(listOf(fields, "tags", "tag").map((tag) => tag.replace(/^\s*#(?=\p{L})/u, "")));
}

function otherTagsOf(fields: Fields, body: string): string[] {
  // To Obsidian and Jekyll, `tags: a b` is two tags.
  const line = fields.get("tags");
  const words = typeof line === "string" && !line.includes(",") ? line.split(" ") : [];
  return toLabels([...words, ...valuesOf(fields, "categories"), ...inlineTags(body)]);
}

function inlineTags(body: string): string[] {
  if (!/#[^\s#]/.test(body)) return [];
  const tags = Array.from(withoutCode(body).matchAll(INLINE_TAG), ([, tag = ""]) => tag);
  return [...new Set(tags)].filter((tag) => /\D/.test(tag)).slice(0, MAX_INLINE_TAGS);
}

/** As Obsidian compares tags. */
export function foldTag(tag: string): string {
  return tag
    .normalize()
    .toLowerCase()
    .replace(/^#|\/$/g, "");
}

/** Every filter that finds a note with these tags: `a/b` is also found by `a`. */
export function filtersFor(tags: readonly string[]): string[] {
  const filters = tags.flatMap((tag) =>
    foldTag(tag)
      .split("/")
      .map((_, depth, parts) => parts.slice(0, depth + 1).join("/")),
  );
  return [...new Set(filters)];
}

/** Markers in a code fence are an example of a conflict, and not one. */
function hasConflict(text: string): boolean {
  if (!text.includes("<<<<<<<")) return false;
  const prose = withoutFences(text);
  return CONFLICT_MARKERS.every((marker) => marker.test(prose));
}

/** Nine digits leave a 32-bit column room to count on. */
export function versionOf(fields: Fields, name: string): number | undefined {
  const text = labelOf(fields, name) ?? "";
  return /^\d{1,9}$/.test(text) ? Number(text) || undefined : undefined;
}

/** A time without a zone is UTC, as in YAML. */
export function dateOf(fields: Fields, name: string): Date | undefined {
  const iso = /^([1-8]\d{3}-\d\d-\d\d)(?:[T ](\d\d:\d\d[\d:.]*) ?(Z|[+-]\d\d:?\d\d)?)?$/i;
  const [, day, time = "00:00", zone = "Z"] = iso.exec(labelOf(fields, name) ?? "") ?? [];
  const date = new Date(`${day}T${time}${zone}`);
  return Number.isNaN(date.getTime()) ? undefined : date;
}
