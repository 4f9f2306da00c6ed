import type { ChecklistItem } from "./checklist";

/** An unresolved merge. Each number is the line of a marker, counted from 1. */
export interface Conflict {
  readonly start: number;
  /** Where the first side ends: at `middle`, unless git has put the common ancestor between. */
  readonly firstEnd: number;
  readonly middle: number;
  readonly end: number;
}

const MARKER = /^(?:([<|>])\1{6}(?: |$)|={7}\s*$)/;

export function findConflicts(body: string): Conflict[] {
  if (!body.includes("<<<<<<<")) return [];

  const conflicts: Conflict[] = [];
  let [start, firstEnd, middle] = [0, 0, 0];
  for (const [index, text] of body.split("\n").entries()) {
    const [line, mark] = [index + 1, MARKER.test(text) && text[0]];
    if (mark === "<") [start, firstEnd, middle] = [line, 0, 0];
    if (mark === "|" || mark === "=") firstEnd ||= line;
    if (mark === "=") middle ||= line;
    if (mark === ">" && start && middle) conflicts.push({ start, firstEnd, middle, end: line });
    if (mark === ">") start = 0;
  }
  return conflicts;
}

/**
 * Reads a body that has conflicts, so that no task comes out of it twice. One that is on both sides
 * counts once, as done if either says so. One that may be the other side's in new words is in doubt.
 */
export function readAroundConflicts<Reading extends { items: readonly ChecklistItem[] }>(
  body: string,
  parse: (body: string) => Reading,
): Reading {
  const conflicts = findConflicts(body);
  if (conflicts.length === 0) return parse(body);
  const lines = body.split("\n");
  const hide = (first: number, last: number): void => void lines.fill("", first - 1, last);
  for (const { start, firstEnd, middle, end } of conflicts) {
    hide(start, start);
    hide(firstEnd, middle);
    hide(end, end);
  }

  // The sides of a conflict are 2n and 2n + 1.
  const sides: number[] = [];
  for (const [at, { start, middle, end }] of conflicts.entries()) {
    for (let line = start; line < end; line++) sides[line] = 2 * at + Number(line > middle);
  }
  const sideOf = ({ line }: ChecklistItem): number | undefined => sides[line];

  const { items } = parse(lines.join("\n"));
  const rank = (item: ChecklistItem): number =>
    item.box !== "open" ? 0 : sideOf(item) === undefined ? 1 : 2;
  const kept = new Map<string, ChecklistItem>();
  const paired = new Set<number>();

  for (const item of items.toSorted((a, b) => rank(a) - rank(b))) {
    const names = [
      item.writtenUid ?? [],
      [item.heading, item.parentLine, item.title].join("\n"),
    ].flat();
    const twin = names
      .map((name) => kept.get(name))
      .find((other) => other && sideOf(other) !== sideOf(item));
    if (twin && sideOf(item) !== undefined) {
      hide(item.line, item.lastLine);
      paired.add(twin.line);
    } else {
      for (const name of names) kept.set(name, item);
    }
  }

  const reading = parse(lines.join("\n"));
  const unpaired = reading.items.filter(
    (item) => sideOf(item) !== undefined && !paired.has(item.line),
  );
  const withAny = new Set(unpaired.map(sideOf));
  const withNameless = new Set(unpaired.filter(({ writtenUid }) => !writtenUid).map(sideOf));
  const inDoubt = new Set(
    unpaired.filter((item) =>
      (item.writtenUid ? withNameless : withAny).has((sideOf(item) ?? 0) ^ 1),
    ),
  );
  const marked = reading.items.map((item) =>
    inDoubt.has(item) ? { ...item, isInConflict: true } : item,
  );
  return { ...reading, items: marked };
}
