import { DEFAULT_FORMAT, encodeText, withUnixLineEnds } from "@/lib/text/encoding";
import { joinFrontmatter } from "./frontmatter";
import type { Slot } from "./save-files";
import { changeYaml } from "./yaml-block";

export interface Content {
  /** Without the final newline, which every file gets. */
  readonly body: string;
  readonly author: string;
  readonly isObject: boolean;
  /** Absent to keep the file's own. */
  readonly tags?: readonly string[] | null;
}

/** The next version's bytes, in the file's own encoding and with its other frontmatter. */
export function composeFile({ key, current }: Slot, content: Content, now: Date): Buffer {
  const { body, author, isObject, tags } = content;
  const yaml = changeYaml(current?.source.note.yaml ?? "", {
    key,
    created_by: current?.row.createdBy ?? author,
    version: (current?.row.version ?? 0) + 1,
    // An unchanged value keeps the spelling that it was given.
    ...(current?.source.note.createdAt ? {} : { created_at: current?.row.createdAt ?? now }),
    updated_at: now,
    updated_by: author,
    ...(tags ? { tags: tags.length > 0 ? [...new Set(tags)] : undefined } : {}),
    value_type: isObject ? "json" : undefined,
  });
  const text = joinFrontmatter(yaml, body === "" ? "" : `${withUnixLineEnds(body)}\n`);
  return encodeText(text, current?.source.format ?? DEFAULT_FORMAT);
}
