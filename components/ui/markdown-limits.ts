const MOST_CHARACTERS = 100_000;
const DEEPEST_BRACKETS = 16;
/** The parser's time grows with the square of the marks in one paragraph. */
const MOST_SQUARED_MARKS = 1_000_000;

const FENCED = /^(`{3,}|~{3,})[^`\n]*\n[^]*?^\1/gm;
/** Over 24 lists or quotes in each other, on one line or by indentation, or over 100 columns. */
const TOO_DEEP =
  /^(?:[ \t]*(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){25}|^(?:[ >]{100}|\t{25})[ \t>]*(?:[-*+]|\d+[.)])[ \t]|^(?:[^|\n]*\|){100}/m;
const PARAGRAPH_END = /\n(?=[ \t]*(?:\n|[-*+] |\d{1,9}[.)] |\|))/;
const MARK = /[*~\]]|\b_|_\b/g;

/** Whether parsing this would hold the page still. Each check takes one pass over the text. */
export function isTooHardToParse(text: string): boolean {
  if (text.length > MOST_CHARACTERS) return true;
  const prose = text.replace(/\r\n?/g, "\n").replace(FENCED, "");
  if (TOO_DEEP.test(prose)) return true;

  let cost = 0;
  for (const paragraph of prose.split(PARAGRAPH_END)) {
    if (depthOfBrackets(paragraph) > DEEPEST_BRACKETS) return true;
    cost += (paragraph.match(MARK)?.length ?? 0) ** 2;
  }
  return cost > MOST_SQUARED_MARKS;
}

function depthOfBrackets(text: string): number {
  let [depth, deepest] = [0, 0];
  for (const bracket of text.match(/[[\]]/g) ?? []) {
    depth = Math.max(0, depth + (bracket === "[" ? 1 : -1));
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}
