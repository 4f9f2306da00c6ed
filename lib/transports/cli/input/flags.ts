import { InvalidArgumentError } from "commander";
import { splitCommas } from "@/lib/platform/text/split-commas";

export const ALLOW_NEW = [
  "--allow-new",
  "on an open agenda: a name that looks misspelt is meant as a new one",
] as const;

export function toNumber(text: string): number {
  const number = Number(text);
  if (text.trim() === "" || !Number.isFinite(number)) {
    throw new InvalidArgumentError("It must be a number.");
  }
  return number;
}

/** A note's version, with or without the `v` that lists show. */
export function toVersion(text: string): number {
  return toNumber(text.replace(/^v/i, ""));
}

export function toAmount(text: string): number {
  const number = toNumber(text);
  if (number < 0) throw new InvalidArgumentError("It must not be negative.");
  return number;
}

export function repeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

/** `a,b`, and the flag may be repeated. `\,` is a comma within an item. */
export function commaList(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...splitCommas(text)];
}

/** `issue=option`, split at the first `=`. */
export function pairs(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [issue, option] = splitPair(text, "issue=option, such as budget=high");
  if (Object.hasOwn(earlier, issue)) throw new InvalidArgumentError(`${issue} is given twice.`);
  return { ...earlier, [issue]: option };
}

/** `issue=a,b,c`. Options given for one issue in several flags add up. */
export function optionLists(
  text: string,
  earlier: Record<string, string[]> = {},
): Record<string, string[]> {
  const [issue, options] = splitPair(text, "issue=option,option, such as budget=low,high");
  const before = Object.hasOwn(earlier, issue) ? earlier[issue] : [];
  return { ...earlier, [issue]: commaList(options, before) };
}

type Scores = Record<string, Record<string, number>>;

/** `issue=a:10,b:3`. */
export function scoreLists(text: string, earlier: Scores = {}): Scores {
  const form = "issue=option:points,option:points, such as budget=low:10,high:2";
  const [issue, list] = splitPair(text, form);
  const scored = commaList(list).map((item) => {
    const [, option, points = ""] = /^(.+):([^:]+)$/.exec(item) ?? [];
    if (!option) throw new InvalidArgumentError(`Write it as ${form}.`);
    return [option.trim(), toNumber(points)] as const;
  });
  const before = Object.hasOwn(earlier, issue) && earlier[issue];
  return { ...earlier, [issue]: { ...before, ...Object.fromEntries(scored) } };
}

function splitPair(text: string, form: string): [string, string] {
  const at = text.indexOf("=");
  const [name, value] = [text.slice(0, at).trim(), text.slice(at + 1).trim()];
  if (at === -1 || !name || !value) throw new InvalidArgumentError(`Write it as ${form}.`);
  return [name, value];
}
