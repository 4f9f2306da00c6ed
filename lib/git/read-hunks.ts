import { findSymbol } from "./find-symbol";

/** One side of a hunk, in that side's own file. */
export interface Excerpt {
  /** Its first line, counted from 1. */
  readonly start: number;
  /** 0 where this side deleted the lines. */
  readonly count: number;
  readonly lines?: string[];
}

export interface Hunk {
  readonly symbol: string | null;
  readonly sides: [Excerpt, Excerpt];
}

const MAX_HUNKS = 10;
const MAX_LINES = 12;
const MAX_LINE_LENGTH = 200;
const CONTEXT = 3;

/**
 * The conflicts in a file that git has merged. Its markers are known by the label of our side, a
 * commit's hash, so that text which only looks like a marker is not taken for one.
 */
export function readHunks(
  merged: string,
  versions: readonly [string, string],
  label: string,
  path: string,
): Hunk[] {
  const lines = splitLines(merged);
  const files = [splitLines(versions[0]), splitLines(versions[1])] as const;
  const opening = new RegExp(`^(<+) ${label}`);
  const hunks: Hunk[] = [];
  /** Where each side's last hunk ended, in its own file, and where in the merged one. */
  let passed = { own: 0, other: 0, merged: 0 };

  for (let open = 0; open < lines.length && hunks.length < MAX_HUNKS; open++) {
    const width = opening.exec(lines[open] ?? "")?.[1]?.length;
    if (!width) continue;
    const closing = new RegExp(`^>{${width}} [0-9a-f]{${label.length}}`);
    const close = lines.findIndex((line, at) => at > open && closing.test(line));
    if (close < 0) break;

    const between = open - passed.merged;
    const before = lines.slice(Math.max(passed.merged, open - CONTEXT), open);
    const readings = splitsOf(lines.slice(open + 1, close), "=".repeat(width)).map(
      ([own, other]) => ({
        own: locate(files[0], own, before, passed.own + between),
        other: locate(files[1], other, before, passed.other + between),
      }),
    );
    const reading = readings.find(({ own, other }) => own.isFound && other.isFound) ?? readings[0];
    if (!reading) continue;

    const { own, other } = reading;
    hunks.push({
      symbol: findSymbol(path, files[0], own) ?? findSymbol(path, files[1], other) ?? null,
      sides: [toExcerpt(files[0], own), toExcerpt(files[1], other)],
    });
    passed = { own: own.at + own.count, other: other.at + other.count, merged: close + 1 };
    open = close;
  }
  return hunks;
}

function splitLines(text: string): string[] {
  return text.split(/\r?\n/);
}

/** A heading's underline can look like the marker between the sides, so there may be several. */
function splitsOf(body: readonly string[], marker: string): [string[], string[]][] {
  return body.flatMap((line, at): [string[], string[]][] =>
    line === marker ? [[body.slice(0, at), body.slice(at + 1)]] : [],
  );
}

interface Span {
  readonly at: number;
  readonly count: number;
  readonly isFound: boolean;
}

/** The other side's clean changes shift the merged file's lines, so `expected` is only near. */
function locate(
  file: readonly string[],
  wanted: readonly string[],
  before: readonly string[],
  expected: number,
): Span {
  const nearest = (context: readonly string[]): number | undefined => {
    const sought = [...context, ...wanted];
    const matches = (at: number): boolean =>
      sought.every((line, offset) => file[at - context.length + offset] === line);
    for (let distance = 0; distance <= Math.max(file.length, expected); distance++) {
      if (matches(expected - distance)) return expected - distance;
      if (matches(expected + distance)) return expected + distance;
    }
    return undefined;
  };
  const at = nearest(before) ?? nearest([]);
  return { at: at ?? expected, count: wanted.length, isFound: at !== undefined };
}

function toExcerpt(file: readonly string[], { at, count }: Span): Excerpt {
  const lines = file
    .slice(at, at + Math.min(count, MAX_LINES))
    .map((line) => line.slice(0, MAX_LINE_LENGTH).replaceAll("\0", "").toWellFormed());
  return { start: at + 1, count, lines };
}
