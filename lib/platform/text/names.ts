import { distance } from "fastest-levenshtein";

/** Two names are the same when these are. A leading minus is kept, as -1 is not 1. */
export function foldName(name: string): string {
  const plain = name.normalize("NFKC").toLowerCase();
  const sign = /^-\d/.test(plain) ? "-" : "";
  return sign + plain.replace(/[\s_-]+/gu, "") || plain;
}

export function findName(name: string, known: readonly string[]): string | undefined {
  if (known.includes(name)) return name;
  const folded = foldName(name);
  return known.find((candidate) => foldName(candidate) === folded);
}

/** The known name that `name` is probably a slip for. */
export function findNearMiss(name: string, known: readonly string[]): string | undefined {
  const folded = foldName(name);
  return known
    .filter((candidate) => marksOf(candidate) === marksOf(name))
    .map((candidate) => ({ candidate, slips: countSlips(folded, foldName(candidate)) }))
    .filter(({ candidate, slips }) => slips <= slipsAllowed(foldName(candidate)))
    .sort((a, b) => a.slips - b.slips)[0]?.candidate;
}

/** Numbers and lone letters tell siblings apart (`v2`, `plan b`), so a change there is meant. */
function marksOf(name: string): string {
  const marks = name.toLowerCase().match(/\d+|(?<![\p{L}'’])\p{L}(?!\p{L})/gu);
  return marks?.join(" ") ?? "";
}

/** Words that start differently are mostly different words: `sync` and `async`. */
function countSlips(typed: string, known: string): number {
  if (typed[0] !== known[0] || Math.abs(typed.length - known.length) > 2) return Infinity;
  return isSwap(typed, known) ? 1 : distance(typed, known);
}

function isSwap(typed: string, known: string): boolean {
  const at = typed.split("").findIndex((letter, index) => letter !== known[index]);
  return (
    typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2) === known
  );
}

function slipsAllowed(known: string): number {
  if (known.length < 4) return 0;
  return known.length < 9 ? 1 : 2;
}
