import { oneLine } from "@/lib/text/one-line";
import { MAX_ISSUE_LENGTH, MAX_OPTION_LENGTH } from "../schemas/offer";
import type { Pair } from "./agenda";

/** A key starts a word, which leaves out query strings and `--flag=value`. */
const PAIR =
  /(?<=^|[\s,;:([{`"“*])([\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*)=(?!=)(?:"([^"]*)"|'([^']*)'|((?:[^\s,;`"”，；]|(?<=\d),(?=\d{3}))+))/gu;

/** Far more than an agenda has issues. Past it the text is a pasted file, not a position. */
const MAX_PAIRS = 128;

const CLOSING_PUNCTUATION = /[.!?:*)\]}。]{1,8}$/u;

/** The `issue=value` pairs in a seat's text. A value with spaces goes in quotes. */
export function readPairs(text: string): Pair[] {
  return [...oneLine(text).matchAll(PAIR)]
    .slice(0, MAX_PAIRS)
    .map(([, issue = "", doubleQuoted, singleQuoted, bare = ""]): Pair => {
      const option = doubleQuoted ?? singleQuoted ?? bare.replace(CLOSING_PUNCTUATION, "");
      return [issue, option.trim()];
    })
    .filter(
      ([issue, option]) =>
        option !== "" && issue.length <= MAX_ISSUE_LENGTH && option.length <= MAX_OPTION_LENGTH,
    );
}
