import { formatBytes } from "@/lib/config/limits";
import { type Fields, readYaml } from "./yaml-block";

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
