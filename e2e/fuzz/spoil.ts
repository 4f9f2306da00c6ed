import fc from "fast-check";
import { text, unstorable } from "./texts";

/** JSON that `JSON.stringify` cannot write. `toJson` puts it in as it stands. */
const raw = (json: string) => `<raw ${json} raw>`;

export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(/"<raw (.*?) raw>"/g, (_, json) => JSON.parse(`"${json}"`));
}

const wrongValue = fc.oneof(
  unstorable,
  text(20_000),
  fc.constantFrom(null, true, "", -1, 0.5, 2 ** 53, 1e308, [], {}, [null], { toString: 1 }),
  fc.constantFrom(
    ...["1e999", "-1e999", "-0", "9".repeat(400), '{"__proto__": {"polluted": true}}'].map(raw),
    ...[31, 33, 20_000].flatMap((depth) => [
      raw("[".repeat(depth) + "]".repeat(depth)),
      raw(`${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`),
    ]),
  ),
);

const wrongKey = fc.oneof(unstorable, fc.constantFrom("__proto__", "constructor", ""), text(3000));

/** The same value with one thing wrong, somewhere in it. */
export function spoil(value: unknown): fc.Arbitrary<unknown> {
  if (typeof value !== "object" || value === null) return wrongValue;
  const entries = Object.entries(value);
  const rebuild = (changed: [string, unknown][]) =>
    Array.isArray(value) ? changed.map(([, item]) => item) : Object.fromEntries(changed);

  const added = fc.tuple(wrongKey, wrongValue).map((entry) => rebuild([...entries, entry]));
  if (entries.length === 0) return added;
  const index = fc.nat(entries.length - 1);
  const changed = index.chain((at) => {
    const [key, item] = entries[at];
    const inner = fc.oneof(wrongValue, { weight: 3, arbitrary: spoil(item) });
    return inner.map((wrong) => rebuild(entries.with(at, [key, wrong])));
  });
  const removed = index.map((at) => rebuild(entries.toSpliced(at, 1)));
  return fc.oneof({ weight: 6, arbitrary: changed }, added, removed);
}

/** The same JSON cut short, or with bytes put in. */
export function breakJson(json: string): fc.Arbitrary<Buffer> {
  const bytes = Buffer.from(json);
  const inserted = fc.constantFrom([], [0], [0xff], [0xed, 0xa0, 0x80], [0x22], [0x7d], [0x5c]);
  return fc
    .tuple(fc.nat(bytes.length), inserted, fc.boolean())
    .map(([at, extra, isCut]) =>
      Buffer.concat([
        bytes.subarray(0, at),
        Buffer.from(extra),
        bytes.subarray(isCut ? bytes.length : at),
      ]),
    );
}

const HEADERS = [
  ...["x-agent-id", "x-agent-root", "x-agent-caller-root", "x-agent-host", "x-seat-key", "cookie"],
  ...["idempotency-key", "x-mycelium-door", "x-mycelium-caller", "last-event-id", "content-type"],
  ...[
    "authorization",
    "a2a-version",
    "mcp-protocol-version",
    "accept",
    "x-forwarded-for",
    "origin",
  ],
];

export const wrongHeader = fc
  .tuple(
    fc.constantFrom(...HEADERS),
    fc.oneof(
      fc.oneof(unstorable, text(300)).map(percentEncode),
      fc.constantFrom(
        "\xff\xfe",
        "%",
        "9".repeat(30),
        "mycelium_seat_=; =",
        "Bearer ",
        "a".repeat(5000),
      ),
    ),
  )
  .map(([name, value]) => ({ [name]: value }));

/** Writes half a surrogate pair as the three bytes that a careless client would. */
export function percentEncode(value: string): string {
  return [...value]
    .map((one) => (one.isWellFormed() ? encodeURIComponent(one) : "%ED%A0%80"))
    .join("");
}
