import { sha256 } from "@/lib/crypto/sha256";
import type { ChainedLine, Receipt, SayEnvelope } from "../schemas/signed";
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
