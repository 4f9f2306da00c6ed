import { LRUCache } from "lru-cache";
import picomatch from "picomatch/posix.js";

/** One spelling for a folder: forward slashes from Windows, and no slash at the end. */
export function normaliseRoot(root: string): string {
  const isWindows = /^([a-z]:|\\\\)/i.test(root);
  const slashed = isWindows ? root.replaceAll("\\", "/") : root;
  return slashed.replace(/^[a-z]:/, (drive) => drive.toUpperCase()).replace(/(?<=[^/])\/+$/, "");
}

/** Relative to the project, with forward slashes. The project itself is `.`. */
export function normalisePath(path: string, worktrees: readonly string[]): string {
  const slashed = normaliseRoot(path).replaceAll("\\", "/");
  const home = worktrees.find((root) => `${slashed}/`.startsWith(`${root}/`));
  const relative = home ? slashed.slice(home.length + 1) : slashed;

  const segments: string[] = [];
  for (const segment of relative.split("/")) {
    if (segment === ".." && segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return (relative.startsWith("/") ? "/" : "") + segments.join("/") || ".";
}

/** A file, a folder or a glob, made ready to compare. It covers whatever lies beneath it. */
export interface Scope {
  readonly path: string;
  readonly segments: readonly Segment[];
}

interface Segment {
  readonly text: string;
  /** Absent for a plain name. */
  readonly matches?: (name: string) => boolean;
}

/** Brackets and parentheses alone do not make a glob: `app/[room]/(list)` is a common folder. */
const WILDCARD = /[*?]|\{.*,.*\}/;
/** picomatch makes a regular expression of a glob, and hands these to it as its own operators. */
const OPERATORS = /[()+|]/;
/** Each further one multiplies the time that a match can take. */
const MAX_WILDCARDS = 2;
const MAX_GLOBSTARS = 3;
const MAX_SEGMENTS = 32;
/** No file has a longer name. */
const MAX_NAME_LENGTH = 255;

/** The same paths are compared at every look at the roster. */
const scopes = new LRUCache<string, Scope>({ max: 5000, memoMethod: (path) => readScope(path) });

export function toScope(path: string): Scope {
  return scopes.memo(path);
}

/** A path too intricate to compare quickly stands for the folder that it begins with. */
function readScope(path: string): Scope {
  const names = path === "." ? [] : path.normalize().split("/", MAX_SEGMENTS);
  const globstars = names.flatMap((name, index) => (name === "**" ? index : []));
  return { path, segments: names.slice(0, globstars[MAX_GLOBSTARS]).map(toSegment) };
}

function toSegment(text: string): Segment {
  if (text.length > MAX_NAME_LENGTH || !WILDCARD.test(text)) return { text };
  if (OPERATORS.test(text) || text.split(/[*{]/).length > MAX_WILDCARDS + 1) {
    const [start, end] = literalEnds(text);
    return { text, matches: (name) => name.startsWith(start) && name.endsWith(end) };
  }
  const matches = picomatch(text, { dot: true, noextglob: true, nonegate: true });
  return { text, matches: (name) => name.length <= MAX_NAME_LENGTH && matches(name) };
}

/** Whether some file could be in both. */
export function overlaps(one: Scope, other: Scope): boolean {
  const [a, b] = [one.segments, other.segments];
  const deadEnds = new Set<number>();

  const meetFrom = (i: number, j: number): boolean => {
    const [left, right] = [a[i], b[j]];
    if (!left || !right) return true;
    if (left.text !== "**" && right.text !== "**") {
      return couldBeEqual(left, right) && meetFrom(i + 1, j + 1);
    }

    const state = i * (b.length + 1) + j;
    if (deadEnds.has(state)) return false;
    deadEnds.add(state);
    return (
      (mayPass(a, i, right) && meetFrom(i + 1, j)) || (mayPass(b, j, left) && meetFrom(i, j + 1))
    );
  };
  return meetFrom(0, 0);
}

/** `**` stands for folders, so it does not swallow a last segment that is named like a file. */
function mayPass(segments: readonly Segment[], index: number, facing: Segment): boolean {
  const isFileName =
    index === segments.length - 1 && /.\.[^./]+$/.test(segments[index]?.text ?? "");
  return !(isFileName && facing.text === "**");
}

function couldBeEqual(left: Segment, right: Segment): boolean {
  if (left.text === right.text) return true;
  if (left.matches && right.matches) return endsAgree(left.text, right.text);
  return Boolean(left.matches?.(right.text) ?? right.matches?.(left.text));
}

/** Two globs are taken to meet unless their literal beginnings or ends rule it out. */
function endsAgree(left: string, right: string): boolean {
  const [[startA, endA], [startB, endB]] = [literalEnds(left), literalEnds(right)];
  return (
    (startA.startsWith(startB) || startB.startsWith(startA)) &&
    (endA.endsWith(endB) || endB.endsWith(endA))
  );
}

function literalEnds(glob: string): [start: string, end: string] {
  const parts = glob.split(/[*?{}[\]]/);
  return [parts[0] ?? "", parts.at(-1) ?? ""];
}
