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
/** Past this, matching a name could take a long time, so the segment is taken literally. */
const MAX_WILDCARDS = 4;

export function toScope(path: string): Scope {
  return { path, segments: path === "." ? [] : path.normalize().split("/").map(toSegment) };
}

function toSegment(text: string): Segment {
  if (!WILDCARD.test(text) || text.split(/[*{]/).length > MAX_WILDCARDS + 1) return { text };
  return { text, matches: picomatch(text, { dot: true, noextglob: true, nonegate: true }) };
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
  const [leftParts, rightParts] = [left, right].map((glob) => glob.split(/[*?{}[\]]/));
  const [startA = "", startB = ""] = [leftParts?.[0], rightParts?.[0]];
  const [endA = "", endB = ""] = [leftParts?.at(-1), rightParts?.at(-1)];
  return (
    (startA.startsWith(startB) || startB.startsWith(startA)) &&
    (endA.endsWith(endB) || endB.endsWith(endA))
  );
}
