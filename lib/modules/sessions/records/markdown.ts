import path from "node:path";
import { oneLine } from "@/lib/platform/text/one-line";

/** Someone's words as inline text, unable to open a link, a tag, a box or a table cell. */
export function plain(text: string): string {
  return oneLine(text).replace(/[\\`*[\]<|]/g, "\\$&");
}

/** Cells must already be `plain`. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

/** A link between two memories, which works in the Hall, in an editor and on a git host. */
export function link(label: string, fromKey: string, toKey: string): string {
  return `[${label}](${path.posix.relative(path.posix.dirname(fromKey), toKey)}.md)`;
}

/** Nothing, when there is nothing to put under the heading. */
export function section(heading: string, ...blocks: (string | undefined)[]): string[] {
  const body = blocks.filter((block): block is string => Boolean(block));
  return body.length > 0 ? [heading, ...body] : [];
}

export function formatTime(ms: number): string {
  return `${new Date(ms).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

/** Escapes what a simple reader would take for the end of the line or of the fence. */
export function toJsonLine(value: object): string {
  return JSON.stringify(value).replace(
    /[`\u007f-\u009f\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
