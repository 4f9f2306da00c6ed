import type { Anchor } from "@/lib/db/generated/client";
import { HallError } from "@/lib/errors/hall-error";
import type { Hall } from "@/lib/runtime/hall";
import { changeAnchor, findAnchor } from "./anchor-rows";
import { deliver, redeliver } from "./deliver";
import { digestOf, type Episode, fileOf } from "./episode";
import type { Network } from "./network";
import { requireOwnAccount } from "./read-account";
import { describeLostTransaction } from "./refusals";
import { loadSdk } from "./sdk";

/** 0.001 XLM. It is a bid: the network charges its going rate, which starts at 100. */
const MAX_FEE_STROOPS = "10000";

const AGAIN = 'To anchor it with today\'s date, use "again" (--again on the command line).';

/** One at a time across all servers, because each transaction takes the account's next number. */
export function placeAnchor(
  hall: Hall,
  network: Network,
  episode: Episode,
  again: boolean,
): Promise<Anchor> {
  return hall.db.withLock("stellar", async () => {
    await settlePending(hall, network, episode);

    const digest = digestOf(episode);
    if (digest === undefined) {
      throw new HallError("not_found", `${fileOf(episode)} is missing. Put it back to anchor it.`, {
        code: "episode_missing",
      });
    }
    const earlier = await findAnchor(hall, episode);
    if (earlier) {
      const fault = await findFault(network, episode, earlier, digest);
      if (!fault) return earlier;
      if (!again) throw fault;
    }

    const row = {
      ...(await signAnchor(hall, network, digest)),
      roomId: episode.room.id,
      shortId: episode.shortId,
      replaces: earlier?.hash,
    };
    const stored = await changeAnchor(hall, row, async (anchors) => {
      // A private network that was reset can hand out the same number, and so the same hash, twice.
      await anchors.deleteMany({ where: { hash: row.hash } });
      return anchors.create({ data: row });
    });
    const fate = await deliver(hall, network, stored);
    if ("dropped" in fate) throw fate.dropped;
    return fate.anchored;
  });
}

/** Whatever a timeout or a crash left open, for any episode, holds the account's next number. */
async function settlePending(hall: Hall, network: Network, episode: Episode): Promise<void> {
  const pending = await hall.db.prisma.anchor.findMany({
    where: {
      network: network.passphrase,
      ledger: null,
      OR: [{ account: network.account }, { roomId: episode.room.id, shortId: episode.shortId }],
    },
  });
  for (const anchor of pending) {
    const fate = await redeliver(hall, network, anchor);
    const isAskedFor = anchor.roomId === episode.room.id && anchor.shortId === episode.shortId;
    if ("dropped" in fate && isAskedFor) throw fate.dropped;
  }
}

/** Why the anchor that the episode has will not do. */
async function findFault(
  network: Network,
  episode: Episode,
  { digest: anchored, hash }: Anchor,
  digest: string,
): Promise<HallError | undefined> {
  if (anchored !== digest) {
    const detail = `${fileOf(episode)} has changed since it was anchored. ${AGAIN}`;
    return new HallError("conflict", detail, { code: "episode_changed" });
  }
  if (await network.horizon.findTransaction(hash)) return undefined;
  return new HallError("conflict", `${describeLostTransaction(network, hash)} ${AGAIN}`, {
    code: "stellar_reset",
  });
}

async function signAnchor(
  hall: Hall,
  network: Network,
  digest: string,
): Promise<Pick<Anchor, "hash" | "network" | "account" | "sequence" | "digest" | "envelope">> {
  const { Account, Memo, Operation, TimeoutInfinite, TransactionBuilder } = await loadSdk();
  const { account, passphrase, key } = network;
  const source = new Account(account, (await requireOwnAccount(hall, network)).sequence);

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
