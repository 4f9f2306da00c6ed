/** A time as people write it, as far as it is understood. An empty list leaves that side open. */
export interface When {
  /** From Sunday, 0. */
  readonly days: readonly number[];
  readonly hours: readonly Hours[];
}

type Hours = readonly [from: number, to: number];

const DAYS: readonly (readonly [RegExp, readonly number[]])[] = [
  ...["sun", "mon", "tues", "wednes", "thurs", "fri", "satur"].map(
    (name, day) => [new RegExp(`\\b${name}days?\\b`, "gi"), [day]] as const,
  ),
  // Only with a capital, since "sun", "sat" and "wed" are words too.
  ...["Sun", "Mon", "Tues?", "Wed", "Thu(?:rs)?", "Fri", "Sat"].map(
    (name, day) => [new RegExp(`\\b${name}\\b`, "g"), [day]] as const,
  ),
  [/\bweek-?ends?\b/gi, [0, 6]],
  [/\bweek-?days?\b|\bduring the week\b/gi, [1, 2, 3, 4, 5]],
];

const PARTS_OF_DAY: readonly (readonly [RegExp, Hours])[] = [
  [/\bmornings?\b|\bbreakfast\b/gi, [5, 12]],
  [/\b(?:lunch ?time|lunch|midday|noon)\b/gi, [12, 14]],
  [/\bafternoons?\b/gi, [12, 17]],
  [/\b(?:evenings?|(?:to|over)?nights?|after dark|after work)\b/gi, [17, 24]],
  [/\bdaytime\b|\bduring the day\b/gi, [5, 17]],
];

const CLOCK = String.raw`(noon|midday|lunch(?:time)?|\d\d?(?:[:.]\d\d)?(?: ?[ap]\.?m\b\.?)?)(?![\w:]| (?:min|hour|kg|people|guest))`;
const RANGE = new RegExp(String.raw`\b(?:from |between )?${CLOCK} ?(?:-|–|to|and) ?${CLOCK}`, "gi");
const BOUND = new RegExp(String.raw`\b(after|from|past|before|until|till|by|at) ${CLOCK}`, "gi");
const MOMENT = /\b(\d\d?:\d\d(?: ?[ap]m\b)?|\d\d?(?:\.\d\d)? ?[ap]m\b)/gi;
const IS_CLOCK = /[:.]\d\d|[ap]\.?m|noon|midday|^(?:from|between) /i;
const LEAVING = /\b(leave|leaving|go|gone|off|away|home)\b/i;

/** The time that a text names, and its other words. */
export function readWhen(text: string): { when?: When; rest: string } {
  const [days, clock, parts]: [number[], Hours[], Hours[]] = [[], [], []];
  const take = <Item>(list: Item[], ...items: Item[]): string => {
    list.push(...items);
    return " ";
  };
  let rest = text
    .replace(RANGE, (whole, from: string, to: string) =>
      IS_CLOCK.test(whole) ? take(clock, rangeOf(from, to)) : whole,
    )
    .replace(BOUND, (_, word: string, time: string) =>
      take(clock, boundOf(word.toLowerCase(), hourOf(time), LEAVING.test(text))),
    )
    .replace(MOMENT, (time) => take(clock, [hourOf(time), hourOf(time) + 1]));
  for (const [pattern, named] of DAYS) rest = rest.replace(pattern, () => take(days, ...named));
  for (const [pattern, part] of PARTS_OF_DAY) rest = rest.replace(pattern, () => take(parts, part));

  const hours = clock.length > 0 ? clock : parts;
  return { when: days.length + hours.length > 0 ? { days, hours } : undefined, rest };
}

/** False only where the two are known to be apart. */
export function mayOverlap(one: When, other: When): boolean {
  return shareDay(one, other) !== false && shareHour(one, other) !== false;
}

/** Whether a need at `time` falls in `period`, on each side that the period names. */
export function fallsIn(time: When, period: When): boolean {
  const sides = [shareDay(time, period), shareHour(time, period)];
  const hasDayOnly = period.hours.length > 0 && time.hours.length === 0;
  return !hasDayOnly && sides.includes(true) && !sides.includes(false);
}

export function shareHour(one: When, other: When): boolean | undefined {
  if (one.hours.length === 0 || other.hours.length === 0) return undefined;
  return one.hours.some(([from, to]) => other.hours.some(([a, b]) => from < b && a < to));
}

function shareDay(one: When, other: When): boolean | undefined {
  if (one.days.length === 0 || other.days.length === 0) return undefined;
  return one.days.some((day) => other.days.includes(day));
}

function boundOf(word: string, hour: number, isLeaving: boolean): Hours {
  if (["after", "from", "past"].includes(word)) return [hour, 24];
  if (isLeaving && word !== "until" && word !== "till") return [hour, 24];
  return word === "at" ? [hour, hour + 1] : [0, hour];
}

function rangeOf(from: string, to: string): Hours {
  const [start, end] = [hourOf(from), hourOf(to)];
  return [start, end > start ? end : Math.min(24, end + 12)];
}

/** A bare hour up to seven is in the afternoon, as in "after 6". */
function hourOf(time: string): number {
  const [, digits, minutes = "0", half] = /(\d+)(?:[:.](\d\d))? ?([ap])?/i.exec(time) ?? [];
  if (digits === undefined) return 12;
  const isPm = half ? half.toLowerCase() === "p" : Number(digits) <= 7 && !digits.startsWith("0");
  const hour = half ? Number(digits) % 12 : Number(digits);
  return hour + (isPm ? 12 : 0) + Number(minutes) / 60;
}
