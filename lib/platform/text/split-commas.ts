/** `$1,000` and `1,000` are one number, where `64,128` is two. */
const THOUSANDS =
  /\p{Sc} ?\d{1,3}(?:,\d{3})+(?!\d)|(?<![\p{L}\d.])\d{1,3}(?:,0\d\d)(?:,\d{3}(?!\d))*(?!\d)/gu;

/** In a list that has a space after its commas, any comma between digits is part of a number. */
const BETWEEN_DIGITS = /\d(?:,\d+)+/g;

/** The items of a typed list. A comma within a number or after a backslash separates nothing. */
export function splitCommas(text: string): string[] {
  const numbers = /,\s/.test(text) ? BETWEEN_DIGITS : THOUSANDS;
  return text
    .replace(numbers, (number) => number.replaceAll(",", "\\,"))
    .split(/(?<!\\),/)
    .map((item) => item.replaceAll("\\,", ",").trim())
    .filter(Boolean);
}
