import { splitList } from "@/components/ui/split-list";
import type { MemoryItem, MemoryView } from "@/lib/modules/memory/contract";
import { mergeEdits, mergeSets } from "@/lib/platform/text/merge";
import { parseObject } from "@/lib/platform/text/parse-object";

export interface Draft {
  readonly text: string;
  /** Absent until the field is touched, so that a save keeps the tags as they then are. */
  readonly tags?: string;
  /** As typed, for a memory that has none yet. */
  readonly key?: string;
  /** What the edit started from. Absent for a new memory. */
  readonly base?: {
    readonly text: string;
    readonly tags: readonly string[];
    readonly hash: string;
    readonly isObject: boolean;
  };
}

export function holdsObject({ value, content_text }: MemoryView): boolean {
  return value.text !== content_text;
}

export function draftOf(memory: MemoryView | null): Draft {
  if (!memory) return { text: "" };
  const { content_text: text, content_hash: hash, tags } = memory;
  return { text, base: { text, tags, hash, isObject: holdsObject(memory) } };
}

export function isEdited(draft: Draft): boolean {
  const { text, key, base } = draft;
  return (
    text !== (base?.text ?? "") ||
    Boolean(key) ||
    String(tagsOf(draft)) !== String(base?.tags ?? [])
  );
}

export function tagsOf({ tags, base }: Draft): readonly string[] {
  return tags === undefined ? (base?.tags ?? []) : splitList(tags);
}

/** The draft on top of a newer version. Where both changed the same words, theirs is followed by mine. */
export function combine(draft: Draft, latest: MemoryView): Draft {
  const text = mergeEdits(
    draft.base?.text ?? "",
    latest.content_text,
    draft.text,
    ({ first, second }) => [...first, ...second],
  );
  const tags = mergeSets(draft.base?.tags ?? [], latest.tags, tagsOf(draft));
  return { ...draftOf(latest), text, tags: draft.tags === undefined ? undefined : tags.join(", ") };
}

/** Why the text of what was an object is one no longer. */
export function findJsonFault({ text, base }: Draft): string | undefined {
  if (!base?.isObject || parseObject(text)) return undefined;
  try {
    JSON.parse(text);
    return "It has no braces around it.";
  } catch (error) {
    return `${(error as SyntaxError).message}.`;
  }
}

/** A write that the Hall refuses if the memory is no longer what the draft started from. */
export function toItem({ text, tags, base }: Draft, key: string, author: string): MemoryItem {
  return {
    key,
    value: (base?.isObject && parseObject(text)) || text,
    created_by: author,
    tags: tags === undefined ? undefined : splitList(tags),
    ...(base ? { base_hash: base.hash } : { base_version: 0 }),
  };
}
