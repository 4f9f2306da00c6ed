import type { Issue } from "@/lib/modules/graph/contract";
import type { Offer } from "./situation";

/** An option's number, unique across the whole agenda. Tables of numbers are indexed by it. */
export type OptionId = number;

/** An offer as one option per issue, in the agenda's order. */
export type Picks = readonly OptionId[];

/** An offer made under an earlier agenda, with a gap for each issue that it does not settle. */
export type PartialPicks = readonly (OptionId | undefined)[];

export interface BoardIssue {
  readonly name: string;
  readonly ids: readonly OptionId[];
  readonly idOf: ReadonlyMap<string, OptionId>;
}

/** The agenda with its options numbered, so that the rest is arithmetic. */
export interface Board {
  readonly issues: readonly BoardIssue[];
  readonly optionNames: readonly string[];
}

export function layOutBoard(agenda: readonly Issue[]): Board {
  const optionNames: string[] = [];
  const issues = agenda.map(({ name, options }) => {
    const idOf = new Map(options.map((option, place) => [option, optionNames.length + place]));
    optionNames.push(...options);
    return { name, ids: [...idOf.values()], idOf };
  });
  return { issues, optionNames };
}

/** Own keys only: an issue may well be called `constructor`. */
export function entryFor<Value>(
  record: Readonly<Record<string, Value>> | undefined,
  name: string,
): Value | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

/** Skips names that are not options of the issue, and repeats. */
export function idsOf(issue: BoardIssue, options: readonly string[] = []): OptionId[] {
  return [...new Set(options)].flatMap((option) => issue.idOf.get(option) ?? []);
}

export function toPicks(board: Board, offer: Offer): PartialPicks {
  return board.issues.map((issue) => {
    const option = entryFor(offer, issue.name);
    return option === undefined ? undefined : issue.idOf.get(option);
  });
}

export function toOffer(board: Board, picks: Picks): Offer {
  const options = picks.map((id) => board.optionNames[id]);
  return Object.fromEntries(board.issues.map(({ name }, index) => [name, options[index] ?? ""]));
}

export function isComplete(picks: PartialPicks): picks is Picks {
  return !picks.includes(undefined);
}

export function keyOf(picks: PartialPicks): string {
  return picks.join();
}

/** What the picks add up to in a table indexed by option. */
export function totalOf(table: Float64Array, picks: PartialPicks): number {
  let total = 0;
  for (const id of picks) if (id !== undefined) total += table[id] ?? 0;
  return total;
}

export function highestOf(table: Float64Array, ids: readonly OptionId[]): number {
  return Math.max(...ids.map((id) => table[id] ?? 0));
}

export function lowestOf(table: Float64Array, ids: readonly OptionId[]): number {
  return Math.min(...ids.map((id) => table[id] ?? 0));
}

export function holdsAny(picks: PartialPicks, options: ReadonlySet<OptionId>): boolean {
  return picks.some((id) => id !== undefined && options.has(id));
}
