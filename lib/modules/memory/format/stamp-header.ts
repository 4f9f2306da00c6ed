import { changeHeader, type Parts, readHeader, spellingsOf } from "./frontmatter";
import { dateOf, SPARE_VERSION_FIELD, versionOf } from "./note";
import type { FieldChanges, Fields } from "./yaml-block";

/** What the Hall records in the frontmatter of a note that it writes. */
export interface Stamp {
  readonly key: string;
  /** The note's key until now, if it is being moved. */
  readonly formerKey?: string;
  readonly version: number;
  /** Absent to keep the header's own, if it has one. */
  readonly createdBy?: string;
  readonly createdAt: Date;
  readonly author: string;
  readonly now: Date;
  readonly isObject: boolean;
  /** Absent to keep the header's own. */
  readonly tags?: readonly string[] | null;
}

/**
 * The header with the Hall's fields brought up to date. A field of the same name that means
 * something else to its author, such as `key: PROJ-12` or `version: 1.4.0`, stays as typed.
 */
export function stampHeader(parts: Parts, stamp: Stamp): string {
  const { fields } = parts;
  const { key, formerKey, tags, isObject } = stamp;
  const isFree = (name: string): boolean => !fields.has(name);
  const when = (condition: boolean, changes: FieldChanges): FieldChanges =>
    condition ? changes : {};

  return changeHeader(parts, {
    ...when(isFree("key") || fields.get("key") === formerKey, { key }),
    ...when(stamp.createdBy !== undefined, { created_by: stamp.createdBy }),
    [versionField(fields, formerKey ?? key)]: stamp.version,
    ...when(isFree("created_at"), { created_at: stamp.createdAt }),
    ...when(isFree("updated_at") || isOwnTime(fields), { updated_at: stamp.now }),
    updated_by: stamp.author,
    ...(tags ? changeTags(fields, tags) : {}),
    ...when(isObject || fields.get("value_type") === "json", {
      value_type: isObject ? "json" : undefined,
    }),
  });
}

/**
 * The header without the fields that every write changes. It is the same in two Halls that hold the
 * same note, and two people's edits do not clash in it.
 */
export function unstampHeader(header: string, key: string): string {
  const parts = readHeader(header);
  if (!parts.fields.has("updated_by")) return header;

  // The spare field stays, as it is what says that `version` is the author's.
  const field = versionField(parts.fields, key);
  return changeHeader(parts, {
    [field]: field === SPARE_VERSION_FIELD ? 0 : undefined,
    ...(isOwnTime(parts.fields) ? { updated_at: undefined } : {}),
    updated_by: undefined,
  });
}

/** The header without anything that the Hall put there, apart from tags. Empty if that is all. */
export function contentHeader(header: string, key: string): string {
  const parts = readHeader(unstampHeader(header, key));
  if (!parts.fields.has("created_by")) return parts.header;

  const own = ["created_by", "created_at", SPARE_VERSION_FIELD];
  if (parts.fields.get("key") === key) own.push("key");
  const rest = changeHeader(parts, Object.fromEntries(own.map((name) => [name, undefined])));
  return rest === "---\n---\n" ? "" : rest;
}

/** A whole number is the Hall's count only in a header that a Hall has written. */
function versionField(fields: Fields, key: string): string {
  if (fields.has(SPARE_VERSION_FIELD)) return SPARE_VERSION_FIELD;
  if (!fields.has("version")) return "version";

  const isHalls = fields.has("created_by") || fields.has("updated_by") || fields.get("key") === key;
  return isHalls && versionOf(fields, "version") ? "version" : SPARE_VERSION_FIELD;
}

function isOwnTime(fields: Fields): boolean {
  return dateOf(fields, "updated_at") !== undefined;
}

function changeTags(fields: Fields, tags: readonly string[]): FieldChanges {
  const [name = "tags", ...others] = spellingsOf(fields, "tags", "tag");
  return {
    ...Object.fromEntries(others.map((other) => [other, undefined])),
    [name]: tags.length > 0 ? [...new Set(tags)] : undefined,
  };
}
