import type { ChecklistItem } from "../format/checklist";
import { bareTitle, likeness } from "./likeness";

export interface Located {
  readonly slug: string;
  readonly item: ChecklistItem;
}

export interface Known extends Located {
  readonly uid: string;
}

/** A task on one side of an edit. */
interface Entry extends Located {
  readonly uid?: string;
  readonly parent?: Entry;
  readonly previous?: Entry;
  next?: Entry;
  /** The same task on the other side. */
  match?: Entry;
}

type Key = (entry: Entry) => string | undefined;

/** Past this many comparisons a file counts as rewritten. */
const MOST_COMPARISONS = 20_000;
/** Each round can match steps one level deeper. */
const MOST_ROUNDS = 4;

/**
 * For each task after an edit, the uid that it had before or that its line brings; undefined for a
 * new task. No uid is given twice. Where two readings are likely, the task counts as new.
 */
export function matchTasks(
  before: readonly Known[],
  after: readonly Located[],
): (string | undefined)[] {
  if (isSameList(before, after)) return before.map(({ uid }) => uid);

  const added = matchIfOnlyAdded(before, after);
  if (added) return added;

  const [olds, news] = [link(before), link(after)];
  const brought = matchByWrittenUid(olds, news);
  const candidates = news.filter((entry) => !brought.has(entry));

  const [oldTwins, newTwins] = [findTwins(olds), findTwins(news)];
  const ifUnique: Key = ({ item: { text } }) =>
    oldTwins.has(text) || newTwins.has(text) ? undefined : text;
  pairBy(olds, candidates, ifUnique);

  for (let round = 0, left = Infinity; round < MOST_ROUNDS; round++) {
    const open = unmatched(candidates);
    if (open.length === 0 || open.length === left) break;
    left = open.length;
    matchTwins(olds, candidates);
    matchUnderRenamedHeadings(olds, news, candidates);
    matchReworded(olds, news, candidates);
  }
  return news.map((entry) => entry.match?.uid ?? brought.get(entry));
}

/** As after a tick, or an edit of the prose between tasks. */
function isSameList(before: readonly Located[], after: readonly Located[]): boolean {
  return (
    before.length === after.length &&
    before.every(({ slug, item }, index) => {
      const other = after[index];
      if (other?.slug !== slug) return false;
      const fields = ["text", "writtenUid", "heading", "details"] as const;
      return other.item === item || fields.every((field) => other.item[field] === item[field]);
    })
  );
}

/** As after the Hall has added tasks: the only new lines are those that bring new uids. */
function matchIfOnlyAdded(
  before: readonly Known[],
  after: readonly Located[],
): (string | undefined)[] | undefined {
  const taken = new Set(before.map(({ uid }) => uid));
  const brought = after.map(({ item: { writtenUid: uid } }) => {
    if (uid === undefined || taken.has(uid)) return undefined;
    taken.add(uid);
    return uid;
  });
  if (
    !isSameList(
      before,
      after.filter((_, at) => !brought[at]),
    )
  )
    return undefined;

  let next = 0;
  return brought.map((uid) => uid ?? before[next++]?.uid);
}

function link(tasks: readonly (Located & { uid?: string })[]): Entry[] {
  const entries: Entry[] = [];
  for (const { slug, item, uid } of tasks) {
    const previous = entries.at(-1)?.slug === slug ? entries.at(-1) : undefined;
    let parent = item.parentLine === undefined ? undefined : previous;
    while (parent && parent.item.line !== item.parentLine) parent = parent.parent;
    const entry = { slug, item, uid, parent, previous, next: undefined, match: undefined };
    if (previous) previous.next = entry;
    entries.push(entry);
  }
  return entries;
}

/** Gives the lines that bring a uid which no task had. Of a line and its copy, one keeps the uid. */
function matchByWrittenUid(olds: readonly Entry[], news: readonly Entry[]): Map<Entry, string> {
  const owners = new Map(olds.map((entry) => [entry.uid, entry]));
  const copies = groupBy(olds, ({ item, uid }) =>
    item.writtenUid === uid ? undefined : item.writtenUid,
  );
  const brought = new Map<Entry, string>();

  for (const [uid, lines] of groupBy(news, ({ item }) => item.writtenUid)) {
    const owner = owners.get(uid);
    const rivals = [owner ?? [], copies.get(uid) ?? []].flat();
    // A line that was pasted first and cut afterwards has moved.
    const isAlone =
      lines.length === 1 && (rivals.length < 2 || lines[0]?.item.text === owner?.item.text);
    if (!owner || !isAlone) {
      matchTwins(rivals, lines);
      pairBy(rivals, lines, ({ item }) => item.text);
    }

    const [heir] = unmatched(lines);
    if (heir && !owner) brought.set(heir, uid);
    else if (heir && owner && !owner.match) pair(owner, heir);
  }
  return brought;
}

/** Tasks that read the same are told apart by where they stand, and then by what is near them. */
function matchTwins(olds: readonly Entry[], news: readonly Entry[]): void {
  const inPlace: Key = (entry) => join(placeOf(entry), entry.item.text);
  const clues: Key[] = [
    () => "",
    ({ item }) => item.details,
    neighboursOf,
    ({ item }) => item.box,
    ({ previous }) => previous?.item.text ?? "",
    ({ next }) => next?.item.text ?? "",
  ];
  const arrivals = groupBy(unmatched(news), inPlace);

  for (const [key, lost] of groupBy(unmatched(olds), inPlace)) {
    const found = arrivals.get(key) ?? [];
    if (found.length === 0) continue;
    for (const clue of clues) pairBy(lost, found, clue);
    // Nothing but their order tells these apart.
    const [restLost, restFound] = [unmatched(lost), unmatched(found)];
    if (restLost.length === restFound.length)
      restLost.forEach((old, at) => pair(old, restFound[at]));
  }
}

/** Also follows twins when their file is renamed. */
function matchUnderRenamedHeadings(
  olds: readonly Entry[],
  news: readonly Entry[],
  candidates: readonly Entry[],
): void {
  const sectionOf = ({ slug, item }: Entry): string => `${slug}\n${item.heading}`;
  const kept = new Set(olds.map(sectionOf));
  const shared = new Set(news.map(sectionOf).filter((section) => kept.has(section)));
  const ifRenamed =
    (clue: Key): Key =>
    (entry) =>
      shared.has(sectionOf(entry)) || entry.parent ? undefined : join(entry.item.text, clue(entry));

  pairBy(
    olds,
    candidates,
    ifRenamed(({ item }) => item.heading),
  );
  pairBy(olds, candidates, ifRenamed(neighboursOf));
}

function matchReworded(
  olds: readonly Entry[],
  news: readonly Entry[],
  candidates: readonly Entry[],
): void {
  pairBy(olds, candidates, (entry) => join(placeOf(entry), bareTitle(entry.item)));

  const [lost, found] = [unmatched(olds), unmatched(candidates)];
  const gaps = new Map([...findGaps(olds), ...findGaps(news)]);
  const isSame = (old: Entry, arrival: Entry): boolean => {
    if (placeOf(old) === undefined || placeOf(old) !== placeOf(arrival)) return false;
    const [from, to] = [gaps.get(old), gaps.get(arrival)];
    const isInPlace = from?.above === to?.above || from?.below === to?.below;
    const alike = likeness(old.item, arrival.item);
    return alike === "close" || (alike === "loose" && isInPlace);
  };

  if (lost.length * found.length > MOST_COMPARISONS) {
    if (lost.length !== found.length) return;
    for (const [at, old] of lost.entries()) {
      const arrival = found[at];
      if (arrival && isSame(old, arrival)) pair(old, arrival);
    }
    return;
  }
  const options = lost.map((old) => found.filter((arrival) => isSame(old, arrival)));
  const suitors = groupBy(options.flat(), ({ slug, item }) => `${slug}:${item.line}`);
  for (const [at, [only, second]] of options.entries()) {
    const isMutual = only && suitors.get(`${only.slug}:${only.item.line}`)?.length === 1;
    if (isMutual && !second) pair(lost[at], only);
  }
}

interface Gap {
  readonly above?: string;
  below?: string;
}

/** For each unmatched task, the uids of the matched ones that it lies between. */
function findGaps(entries: readonly Entry[]): Map<Entry, Gap> {
  const gaps = new Map<Entry, Gap>();
  let gap: Gap = {};
  for (const entry of entries) {
    if (!entry.previous) gap = {};
    if (entry.match) {
      gap.below = uidOf(entry);
      gap = { above: gap.below };
    } else {
      gaps.set(entry, gap);
    }
  }
  return gaps;
}

/** A step's place is its parent, and is unknown until that is matched. */
function placeOf({ slug, item, parent }: Entry): string | undefined {
  return parent ? parent.match && uidOf(parent) : `${slug}\n${item.heading}`;
}

function uidOf(entry: Entry): string | undefined {
  return entry.uid ?? entry.match?.uid;
}

function neighboursOf({ previous, next }: Entry): string {
  return `${previous?.item.text ?? ""}\n${next?.item.text ?? ""}`;
}

function findTwins(entries: readonly Entry[]): Set<string> {
  const [seen, twins] = [new Set<string>(), new Set<string>()];
  for (const { item } of entries) (seen.has(item.text) ? twins : seen).add(item.text);
  return twins;
}

/** Pairs the unmatched tasks that alone have a key on each side. */
function pairBy(olds: readonly Entry[], news: readonly Entry[], key: Key): void {
  const arrivals = groupBy(unmatched(news), key);
  if (arrivals.size === 0) return;
  for (const [value, lost] of groupBy(unmatched(olds), key)) {
    const found = arrivals.get(value);
    if (lost.length === 1 && found?.length === 1) pair(lost[0], found[0]);
  }
}

function pair(old: Entry | undefined, arrival: Entry | undefined): void {
  if (!old || !arrival) return;
  old.match = arrival;
  arrival.match = old;
}

function unmatched(entries: readonly Entry[]): Entry[] {
  return entries.filter(({ match }) => !match);
}

function groupBy(entries: readonly Entry[], key: Key): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    const value = key(entry);
    if (value === undefined) continue;
    const group = groups.get(value);
    if (group) group.push(entry);
    else groups.set(value, [entry]);
  }
  return groups;
}

function join(first: string | undefined, second: string | undefined): string | undefined {
  return first === undefined || second === undefined ? undefined : `${first}\n${second}`;
}
