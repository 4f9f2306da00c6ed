import { splitList } from "@/components/ui/split-list";
import type { MemoryItem, MemoryView } from "@/lib/modules/memory/contract";
import { parseObject } from "@/lib/platform/text/parse-object";

export interface Draft {
  readonly text: string;
  /** Absent until the field is touched, so that a save keeps the tags as they then are. */
  readonly tags?: string;
  /** What the edit started from. Absent for a new memory. */
  readonly base?: { readonly text: string; readonly hash: string; readonly isObject: boolean };
}

export function holdsObject({ value, content_text }: MemoryView): boolean {
  return value.text !== content_text;
}

export function draftOf(memory: MemoryView | null): Draft {
  if (!memory) return { text: "" };
  const { content_text: text, content_hash: hash } = memory;
  return { text, base: { text, hash, isObject: holdsObject(memory) } };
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
