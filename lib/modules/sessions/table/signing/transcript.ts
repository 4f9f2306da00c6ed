import { sha256 } from "@/lib/platform/crypto/secrets";
import { plain, toJsonLine } from "../../records/markdown";
import type { ChainedLine, Receipt, SayEnvelope } from "../schemas/signed";
import { EVERYONE } from "../state";
import { canonical, sign } from "./jws";
import type { KeyPair } from "./keys";

const BEFORE_THE_FIRST = "0".repeat(64);

/** What the line after `last` has as its `prev_hash`. */
export function hashOf(last: ChainedLine | undefined): string {
  return last ? sha256(canonical(last)) : BEFORE_THE_FIRST;
}

export function chain(last: ChainedLine | undefined, said: SayEnvelope, now: number): ChainedLine {
  const seq = (last?.seq ?? 0) + 1;
  return { ...said, seq, ts: new Date(now).toISOString(), prev_hash: hashOf(last) };
}

/** A chain shows a changed line. It takes a receipt to show that the end has been cut off. */
export function signReceipt(
  about: Pick<Receipt, "session" | "session_id" | "keys">,
  lines: readonly ChainedLine[],
  host: KeyPair,
): Promise<Receipt> {
  const tally = { count: lines.length, head: hashOf(lines.at(-1)), host_key: host.publicKey };
  return sign({ type: "coalition.receipt" as const, ...about, ...tally }, host.privateKey);
}

/** How the three kinds of row start in an episode, where nobody's own words can start a row. */
export const ROW_STARTS = {
  readable: "> Line ",
  signed: '{"event_id":',
  receipt: "The host's receipt: `",
} as const;

export function readableRow({ seq, sender, payload }: ChainedLine): string {
  const { to, intent, text } = payload;
  const addressee = plain(to ?? EVERYONE);
  return `${ROW_STARTS.readable}${seq}, **${plain(sender)}** to ${addressee} (${intent}): ${plain(text)}`;
}

export function signedRow({ event_id, ...rest }: ChainedLine): string {
  return toJsonLine({ event_id, ...rest });
}

export function receiptRow(receipt: Receipt): string {
  return `${ROW_STARTS.receipt}${toJsonLine(receipt)}\``;
}
