import type { Anchor } from "@/lib/db/generated/client";
import type { HallError } from "@/lib/errors/hall-error";
import type { Hall } from "@/lib/runtime/hall";
import { changeAnchor } from "./anchor-rows";
import type { LedgerTransaction, Submission } from "./horizon";
import type { Network } from "./network";
import { refused, stillPending } from "./refusals";

/** The anchor is in a ledger, or it never will be and its row is gone. */
export type Fate = { readonly anchored: Anchor } | { readonly dropped: HallError };

/** Sends a stored transaction for the first time. Where its fate stays unknown, this throws. */
export async function deliver(hall: Hall, network: Network, anchor: Anchor): Promise<Fate> {
  const sent = await network.horizon.submit(anchor.envelope);
  if (sent.type === "applied") return record(hall, network, anchor, sent.transaction);
  // No earlier copy can be on its way, so this refusal is final.
  if (sent.type === "refused") return drop(hall, anchor, refused(network, sent.code));
  return redeliver(hall, network, anchor);
}

/** The same, for a transaction that may have been sent before. */
export async function redeliver(hall: Hall, network: Network, anchor: Anchor): Promise<Fate> {
  const fate = await findFate(hall, network, anchor);
  if (fate) return fate;

  const sent = await network.horizon.submit(anchor.envelope);
  if (sent.type === "applied") return record(hall, network, anchor, sent.transaction);
  const later = await findFate(hall, network, anchor);
  if (later) return later;
  throw explain(network, anchor, sent);
}

/**
 * A transaction can enter a ledger for as long as its sequence number is the account's next, so
 * it is given up on no other ground. The account is read first: a Horizon that shows the number
 * as used also shows the transaction that used it.
 */
async function findFate(hall: Hall, network: Network, anchor: Anchor): Promise<Fate | undefined> {
  const { horizon } = network;
  const unanswered = (): never => {
    throw stillPending(anchor);
  };
  const account = await horizon.findAccount(anchor.account).catch(unanswered);
  const transaction = await horizon.findTransaction(anchor.hash).catch(unanswered);

  if (transaction) return record(hall, network, anchor, transaction);
  if (account && BigInt(account.sequence) + 1n === BigInt(anchor.sequence)) return undefined;
  return drop(hall, anchor, refused(network, account ? "tx_bad_seq" : "tx_no_source_account"));
}

/** To a second copy, `tx_bad_seq` may only mean that the first is in a ledger not yet shown. */
function explain(network: Network, anchor: Anchor, sent: Submission): HallError {
  const isClear = sent.type === "refused" && sent.code !== "tx_bad_seq";
  return isClear ? refused(network, sent.code) : stillPending(anchor);
}

async function record(
  hall: Hall,
  network: Network,
  anchor: Anchor,
  { successful, ledger, created_at }: LedgerTransaction,
): Promise<Fate> {
  if (!successful) return drop(hall, anchor, refused(network, "tx_failed"));
  const anchored = await changeAnchor(hall, anchor, (anchors) =>
    anchors.update({
      where: { hash: anchor.hash },
      data: { ledger, anchoredAt: new Date(created_at) },
    }),
  );
  return { anchored };
}

async function drop(hall: Hall, anchor: Anchor, why: HallError): Promise<Fate> {
  await changeAnchor(hall, anchor, (anchors) => anchors.delete({ where: { hash: anchor.hash } }));
  return { dropped: why };
}
