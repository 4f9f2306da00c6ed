import type { Anchor } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { NodeContext } from "../handlers";
import { changeAnchor, findAnchor } from "./anchor-rows";
import { digestOf, type Episode, fileOf } from "./episode";
import type { LedgerTransaction, Submission } from "./horizon";
import { loadSdk, type Network } from "./network";
import { requireOwnAccount } from "./read-account";
import { explainAbsence, refused, stillPending } from "./refusals";

/** 0.001 XLM. It is a bid: the network charges its going rate, which starts at 100. */
const MAX_FEE_STROOPS = "10000";

const AGAIN = 'To anchor it with today\'s date, use "again" (--again on the command line).';

/** One at a time across all servers, because each transaction takes the account's next number. */
export function placeAnchor(
  context: NodeContext,
  network: Network,
  episode: Episode,
  again: boolean,
): Promise<Anchor> {
  return context.db.withLock("stellar", async () => {
    await settlePending(context, network, episode);

    const digest = digestOf(episode);
    if (digest === undefined) {
      throw new HallError("not_found", `${fileOf(episode)} is missing. Put it back to anchor it.`, {
        code: "episode_missing",
      });
    }
    const earlier = await findAnchor(context, episode);
    if (earlier) {
      const fault = await findFault(network, episode, earlier, digest, again);
      if (!fault) return earlier;
      if (!again) throw fault;
    }

    const row = {
      ...(await signAnchor(context, network, digest)),
      roomId: episode.room.id,
      shortId: episode.shortId,
      replaces: earlier?.hash,
    };
    const stored = await changeAnchor(context, row, async (anchors) => {
      // A private network that was reset can hand out the same number, and so the same hash, twice.
      await anchors.deleteMany({ where: { hash: row.hash } });
      return anchors.create({ data: row });
    });
    const fate = await deliver(context, network, stored);
    if ("dropped" in fate) throw fate.dropped;
    return fate.anchored;
  });
}

/** Whatever a timeout or a crash left open, for any episode, holds the account's next number. */
async function settlePending(
  context: NodeContext,
  network: Network,
  episode: Episode,
): Promise<void> {
  const pending = await context.db.prisma.anchor.findMany({
    where: {
      network: network.passphrase,
      ledger: null,
      OR: [{ account: network.account }, { roomId: episode.room.id, shortId: episode.shortId }],
    },
  });
  for (const anchor of pending) {
    const fate = await redeliver(context, network, anchor);
    const isAskedFor = anchor.roomId === episode.room.id && anchor.shortId === episode.shortId;
    if ("dropped" in fate && isAskedFor) throw fate.dropped;
  }
}

/** Why the anchor that the episode has will not do. */
async function findFault(
  network: Network,
  episode: Episode,
  { digest: anchored, hash, ledger }: Anchor,
  digest: string,
  again: boolean,
): Promise<HallError | undefined> {
  if (anchored !== digest) {
    const detail = `${fileOf(episode)} has changed since it was anchored. ${AGAIN}`;
    return new HallError("conflict", detail, { code: "episode_changed" });
  }
  if (await network.horizon.findTransaction(hash)) return undefined;
  const [reason, detail] = await explainAbsence(network, hash, ledger);
  // An anchor that has only grown old still stands, and is worth more than one of today's date.
  if (reason === "too_old" && !again) return undefined;
  return new HallError("conflict", `${detail} ${AGAIN}`, { code: "stellar_reset" });
}

async function signAnchor(
  context: NodeContext,
  network: Network,
  digest: string,
): Promise<Pick<Anchor, "hash" | "network" | "account" | "sequence" | "digest" | "envelope">> {
  const { Account, Memo, Operation, TimeoutInfinite, TransactionBuilder } = await loadSdk();
  const { account, passphrase, key } = network;
  const source = new Account(account, (await requireOwnAccount(context, network)).sequence);

  const transaction = new TransactionBuilder(source, {
    fee: MAX_FEE_STROOPS,
    networkPassphrase: passphrase,
  })
    // A transaction needs an operation, and a bump to a lower number changes nothing.
    .addOperation(Operation.bumpSequence({ bumpTo: "0" }))
    .addMemo(Memo.hash(digest))
    // With no deadline, the same transaction can be sent again after any length of outage.
    .setTimeout(TimeoutInfinite)
    .build();
  transaction.sign(key);

  return {
    hash: transaction.hash().toString("hex"),
    network: passphrase,
    account,
    sequence: transaction.sequence,
    digest,
    envelope: transaction.toXDR(),
  };
}

/** The anchor is in a ledger, or it never will be and its row is gone. */
export type Fate = { readonly anchored: Anchor } | { readonly dropped: HallError };

/** Sends a stored transaction for the first time. Where its fate stays unknown, this throws. */
async function deliver(context: NodeContext, network: Network, anchor: Anchor): Promise<Fate> {
  const sent = await network.horizon.submit(anchor.envelope);
  if (sent.type === "applied") return record(context, network, anchor, sent.transaction);
  // No earlier copy can be on its way, so this refusal is final.
  if (sent.type === "refused") return drop(context, anchor, refused(network, sent.code));
  if (sent.type === "declined") return drop(context, anchor, sent.error);
  return redeliver(context, network, anchor);
}

/** The same, for a transaction that may have been sent before. */
async function redeliver(context: NodeContext, network: Network, anchor: Anchor): Promise<Fate> {
  const fate = await findFate(context, network, anchor);
  if (fate) return fate;

  const sent = await network.horizon.submit(anchor.envelope);
  if (sent.type === "applied") return record(context, network, anchor, sent.transaction);
  const later = await findFate(context, network, anchor);
  if (later) return later;
  // An earlier copy has the same bytes, and so the same fault.
  if (sent.type === "declined" && sent.isMalformed) return drop(context, anchor, sent.error);
  throw explain(network, anchor, sent);
}

/**
 * A transaction can enter a ledger for as long as its sequence number is the account's next, so
 * it is given up on no other ground. The account is read first: a Horizon that shows the number
 * as used also shows the transaction that used it.
 */
async function findFate(
  context: NodeContext,
  network: Network,
  anchor: Anchor,
): Promise<Fate | undefined> {
  const { horizon } = network;
  const unanswered = (): never => {
    throw stillPending(anchor);
  };
  const account = await horizon.findAccount(anchor.account).catch(unanswered);
  const transaction = await horizon.findTransaction(anchor.hash).catch(unanswered);

  if (transaction) return record(context, network, anchor, transaction);
  if (account && BigInt(account.sequence) + 1n === BigInt(anchor.sequence)) return undefined;
  return drop(context, anchor, refused(network, account ? "tx_bad_seq" : "tx_no_source_account"));
}

/** To a second copy, `tx_bad_seq` may only mean that the first is in a ledger not yet shown. */
function explain(network: Network, anchor: Anchor, sent: Submission): HallError {
  if (sent.type === "declined") return sent.error;

  const isClear = sent.type === "refused" && sent.code !== "tx_bad_seq";
  return isClear ? refused(network, sent.code) : stillPending(anchor);
}

async function record(
  context: NodeContext,
  network: Network,
  anchor: Anchor,
  { successful, ledger, created_at }: LedgerTransaction,
): Promise<Fate> {
  if (!successful) return drop(context, anchor, refused(network, "tx_failed"));
  const anchored = await changeAnchor(context, anchor, (anchors) =>
    anchors.update({
      where: { hash: anchor.hash },
      data: { ledger, anchoredAt: new Date(created_at) },
    }),
  );
  return { anchored };
}

async function drop(context: NodeContext, anchor: Anchor, why: HallError): Promise<Fate> {
  await changeAnchor(context, anchor, (anchors) =>
    anchors.delete({ where: { hash: anchor.hash } }),
  );
  return { dropped: why };
}
