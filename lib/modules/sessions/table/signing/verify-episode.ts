import type * as z from "zod";
import {
  type ChainedLine,
  chainedLineSchema,
  type Receipt,
  receiptSchema,
} from "../schemas/signed";
import { isSignedBy } from "./jws";
import { hashOf, readableRow, ROW_STARTS } from "./transcript";

export type Verification =
  | {
      readonly ok: true;
      readonly session: string;
      readonly lines: number;
      readonly host_key: string;
    }
  | { readonly ok: false; readonly problem: string };

interface Expected {
  readonly hostKey?: string;
  readonly shortId?: string;
}

/** Needs nothing but the text. Without `hostKey` it shows which host signed, and trusts that one. */
export async function verifyEpisode(text: string, expected: Expected = {}): Promise<Verification> {
  const rows = text.split(/\r?\n/);
  const rowsOf = (kind: keyof typeof ROW_STARTS): string[] =>
    rows.filter((row) => row.startsWith(ROW_STARTS[kind]));

  const [receipt, ...others] = rowsOf("receipt").map((row) =>
    parse(receiptSchema, row.slice(ROW_STARTS.receipt.length, -1)),
  );
  if (!receipt || others.length > 0) {
    return { ok: false, problem: "The episode does not have exactly one readable receipt." };
  }
  const lines = rowsOf("signed").map((row) => parse(chainedLineSchema, row));
  const problem =
    (await checkReceipt(receipt, expected)) ??
    (await checkLines(lines, rowsOf("readable"), receipt));
  if (problem) return { ok: false, problem };
  return { ok: true, session: receipt.session, lines: lines.length, host_key: receipt.host_key };
}

async function checkReceipt(
  receipt: Receipt,
  { hostKey, shortId }: Expected,
): Promise<string | undefined> {
  if (hostKey !== undefined && hostKey !== receipt.host_key) {
    return `The receipt is from another host, whose key is ${receipt.host_key}.`;
  }
  if (shortId !== undefined && !receipt.session.endsWith(`:${shortId}`)) {
    return `The receipt is for another session, ${receipt.session}.`;
  }
  const isSigned = await isSignedBy(receipt, receipt.host_key);
  return isSigned ? undefined : "The receipt does not match the host's signature.";
}

async function checkLines(
  lines: readonly (ChainedLine | undefined)[],
  readable: readonly string[],
  { keys, count, head }: Receipt,
): Promise<string | undefined> {
  for (const [index, line] of lines.entries()) {
    const name = `Line ${index + 1}`;
    if (!line) return `${name} cannot be read.`;
    const { seq, ts, prev_hash: previous, ...said } = line;
    const key = keys.find(({ seat }) => seat === said.sender)?.public_key;
    if (!key || !(await isSignedBy(said, key))) return `${name} does not match its signature.`;
    if (seq !== index + 1 || previous !== hashOf(lines[index - 1])) {
      return `${name} does not follow from the line before it.`;
    }
    if (readable[index] !== readableRow(line)) return `${name} is not shown as it was signed.`;
  }
  if (lines.length !== count || readable.length !== count) {
    const found = lines.length === count ? readable.length : lines.length;
    return `The receipt counts ${count} lines, and the episode has ${found}.`;
  }
  return hashOf(lines.at(-1)) === head ? undefined : "The last line is not the one in the receipt.";
}

/** The value as written, not as the schema would trim it, so that an added field is noticed. */
function parse<Schema extends z.ZodType>(schema: Schema, row: string): z.infer<Schema> | undefined {
  try {
    const value = JSON.parse(row) as z.infer<Schema>;
    return schema.safeParse(value).success ? value : undefined;
  } catch {
    return undefined;
  }
}
