/** Free text made unable to start a line or to drive a terminal. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** At most `maxLength` UTF-16 units, never cut inside a character. */
export function clip(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength - 1).replace(/\p{Surrogate}$/u, "")}…`;
}

const COMMENT = /<!--[^<>]*-->/g;
const LINK = /!?\[([^[\]\n]*)\]\([^()\s]*\)/g;
const LINE_MARKS = /^[ \t]*(#{1,6} |[-*+] \[[ xX]\] |```.*|\|[-:| ]+$)/gm;
const BOLD = /\*\*(?=[^\s/*])([^*\n]+)\*\*/g;

/** Markdown that was cut at any point cannot be parsed, but its loudest marks can go. */
export function withoutMarks(markdown: string): string {
  return markdown
    .replace(COMMENT, "")
    .replace(LINK, "$1")
    .replace(LINE_MARKS, "")
    .replace(BOLD, "$1")
    .replace(/\s+/g, " ")
    .trim();
}
