/** A number in a text, by the positions of its first word and of the one after its last. */
export interface Amount {
  readonly value: number;
  /** The minutes in its unit, if it is followed by one. */
  readonly unit?: number;
  readonly start: number;
  readonly end: number;
}

const UNITS = new Map([
  ...["m", "min", "mins", "minute", "minutes"].map((word) => [word, 1] as const),
  ...["h", "hr", "hrs", "hour", "hours"].map((word) => [word, 60] as const),
]);

const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety";

const NUMBER_WORDS = new Map([
  ...SMALL.split(" ").map((word, index) => [word, index] as const),
  ...TENS.split(" ").map((word, index) => [word, 20 + 10 * index] as const),
]);

/** Idioms for a length of time, longest first, in minutes. */
const IDIOMS: readonly (readonly [words: string, minutes: number])[] = [
  ["three quarters of an hour", 45],
  ["an hour and a half", 90],
  ["quarter of an hour", 15],
  ["couple of hours", 120],
  ["half an hour", 30],
  ["half hour", 30],
  ["an hour", 60],
];

/** Every number among `words`, in digits or in English. */
export function readAmounts(words: readonly string[]): Amount[] {
  const amounts: Amount[] = [];
  for (let start = 0; start < words.length;) {
    const amount = readIdiom(words, start) ?? readMeasure(words, start);
    if (amount) amounts.push(amount);
    start = amount?.end ?? start + 1;
  }
  return amounts;
}

function readIdiom(words: readonly string[], start: number): Amount | undefined {
  const rest = `${words.slice(start, start + 5).join(" ")} `;
  const [idiom, minutes] = IDIOMS.find(([phrase]) => rest.startsWith(`${phrase} `)) ?? [];
  if (!idiom || !minutes) return undefined;
  return { value: minutes, unit: 1, start, end: start + idiom.split(" ").length };
}

function readMeasure(words: readonly string[], start: number): Amount | undefined {
  const number = readNumber(words, start);
  if (!number) return undefined;
  const hasHalf = words.slice(number.end, number.end + 3).join(" ") === "and a half";
  const value = number.value + (hasHalf ? 0.5 : 0);
  const end = number.end + (hasHalf ? 3 : 0);
  const unit = UNITS.get(words[end] ?? "");
  if (!unit) return { value, start, end };

  const rest =
    unit === 60 ? readMeasure(words, end + (words[end + 1] === "and" ? 2 : 1)) : undefined;
  if (!rest || rest.unit === 60 || rest.value >= 60) return { value, unit, start, end: end + 1 };
  return { value: value * 60 + rest.value, unit: 1, start, end: rest.end };
}

function readNumber(words: readonly string[], start: number): Amount | undefined {
  const first = words[start] ?? "";
  if (/^\d+([.,]\d{1,2})?$/.test(first)) {
    return { value: Number(first.replace(",", ".")), start, end: start + 1 };
  }
  if (words[start + 1] !== "hundred") return readBelowHundred(words, start);

  const hundreds = first === "a" ? 1 : NUMBER_WORDS.get(first);
  if (hundreds === undefined) return undefined;
  const rest = readBelowHundred(words, start + (words[start + 2] === "and" ? 3 : 2));
  return { value: hundreds * 100 + (rest?.value ?? 0), start, end: rest?.end ?? start + 2 };
}

function readBelowHundred(words: readonly string[], start: number): Amount | undefined {
  const value = NUMBER_WORDS.get(words[start] ?? "");
  if (value === undefined) return undefined;
  const ones = NUMBER_WORDS.get(words[start + 1] ?? "") ?? 0;
  const isCompound = value >= 20 && ones > 0 && ones < 10;
  return isCompound
    ? { value: value + ones, start, end: start + 2 }
    : { value, start, end: start + 1 };
}
