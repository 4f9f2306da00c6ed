import { withoutMarks } from "@/lib/text/without-marks";

/** How many of a note's first characters. */
export const GIST_READS = 1500;

const TABLE_HEAD = /^\|.*\n\|[-:| ]+$/gm;
const TABLE_ROW = /^\|([^|\n]*)\|([^|\n]*).*/gm;

/** A note's opening without its markup. A table comes first, since that is where its facts are. */
export function gistOf(markdown: string): string {
  const opening = markdown.slice(0, GIST_READS).toWellFormed();
  const blocks = opening.replace(/^#{1,6} .*/gm, "").split(/\n\s*\n/);
  const table = blocks.find((block) => block.trimStart().startsWith("|"));
  const prose = blocks.filter((block) => !block.trimStart().startsWith("|"));
  const facts = table
    ?.replace(TABLE_HEAD, "")
    .replace(TABLE_ROW, (_, name: string, value: string) => `${name.trim()}: ${value.trim()};`);
  return withoutMarks([facts, ...prose].join("\n"));
}
