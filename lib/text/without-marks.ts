const LINK = /!?\[([^[\]\n]*)\]\([^()\s]*\)/g;
const LINE_MARKS = /^[ \t]*(#{1,6} |[-*+] \[[ xX]\] |```.*|\|[-:| ]+$)/gm;
const BOLD = /\*\*(?=[^\s/*])([^*\n]+)\*\*/g;

/** Markdown that was cut at any point cannot be parsed, but its loudest marks can go. */
export function withoutMarks(markdown: string): string {
  return markdown
    .replace(LINK, "$1")
    .replace(LINE_MARKS, "")
    .replace(BOLD, "$1")
    .replace(/\s+/g, " ")
    .trim();
}
