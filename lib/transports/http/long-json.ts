import { inTurns } from "@/lib/platform/turns";

const ITEMS_IN_A_PIECE = 500;
/** Reaches the tasks of a plan's file, the deepest long list in any answer. */
const DEPTH = 3;

const MOST_CHARACTERS = 500_000;

/** Whether it has a long list, or a few long texts such as whole notes. */
export function isLong(output: unknown): output is object {
  return (
    typeof output === "object" && output !== null && lengthOf(output, DEPTH + 1) > MOST_CHARACTERS
  );
}

function lengthOf(value: unknown, depth: number): number {
  if (typeof value === "string") return value.length;
  if (isLongList(value)) return Infinity;
  if (depth === 0 || typeof value !== "object" || value === null) return 0;
  return Object.values(value).reduce((sum: number, part) => sum + lengthOf(part, depth - 1), 0);
}

/** What `JSON.stringify` gives, made in pieces, since one of 10 MB would hold up every caller. */
export async function encodeInTurns(output: object): Promise<Buffer<ArrayBuffer>> {
  const encoded: Buffer[] = [];
  await inTurns(piecesOf(output, DEPTH), (piece) => void encoded.push(Buffer.from(piece)));
  return Buffer.concat(encoded);
}

function isLongList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > ITEMS_IN_A_PIECE;
}

function* piecesOf(value: unknown, depth: number): Generator<string> {
  if (isLongList(value)) {
    for (let at = 0; at < value.length; at += ITEMS_IN_A_PIECE) {
      const items = JSON.stringify(value.slice(at, at + ITEMS_IN_A_PIECE)).slice(1, -1);
      yield (at === 0 ? "[" : ",") + items;
    }
    yield "]";
  } else if (depth === 0 || typeof value !== "object" || value === null || "toJSON" in value) {
    yield JSON.stringify(value ?? null);
  } else {
    const isList = Array.isArray(value);
    const entries = Object.entries(value).filter(([, item]) => isList || item !== undefined);
    yield isList ? "[" : "{";
    for (const [index, [key, item]] of entries.entries()) {
      yield (index > 0 ? "," : "") + (isList ? "" : `${JSON.stringify(key)}:`);
      yield* piecesOf(item, depth - 1);
    }
    yield isList ? "]" : "}";
  }
}
