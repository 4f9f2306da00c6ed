import type { Anchor } from "@/lib/platform/db/generated/client";
import type { ParsedInputOf } from "@/lib/platform/operations/define";
import type { NodeContext } from "../handlers";
import type { Verification } from "./anchor";
import { findAnchor } from "./anchor-rows";
import { digestOf, fileOf, requireEpisode } from "./episode";
import type { LedgerTransaction } from "./horizon";
import { loadSdk, type Network, openNetwork } from "./network";
import type { verifyAnchor } from "./operations";
import { explainAbsence } from "./refusals";

type Finding = [reason: Verification["reason"], detail: string];

interface Claim {
  readonly file: string;
  readonly sha256: string | null;
  readonly account: string;
}

/** The Hall's row says which transaction to read. Only the ledger and the file can make it pass. */
export async function checkAnchor(
  context: NodeContext,
  input: ParsedInputOf<typeof verifyAnchor>,
): Promise<Verification> {
  const network = await openNetwork(context);
  const episode = await requireEpisode(context, input);
  const given = input.transaction?.toLowerCase();
  const row = await (given
    ? context.db.prisma.anchor.findUnique({ where: { hash: given } })
    : findAnchor(context, episode));
  const hash = given ?? row?.hash ?? null;
  const transaction = hash === null ? undefined : await network.horizon.findTransaction(hash);
  const claim: Claim = {
    file: input.sha256 ? "The copy" : fileOf(episode),
    sha256: input.sha256?.toLowerCase() ?? digestOf(episode) ?? null,
    account: input.account ?? network.account,
  };

  const find = async (): Promise<Finding> => {
    if (transaction) return compare(transaction, claim, network.name);
    if (hash === null) {
      return ["not_anchored", `${fileOf(episode)} has not been anchored on ${network.name}.`];
    }
    if (row?.ledger === null) {
      return [
        "pending",
        `The transaction ${hash} is not in a ledger yet. Repeat the call to anchor.`,
      ];
    }

    const [reason, detail] = await explainAbsence(network, hash, row?.ledger);
    if (!row || reason !== "too_old") return [reason, detail];
    return [reason, `${detail} ${await compareStored(row, claim, network)}`];
  };
  const [reason, detail] = await find();
  return {
    verified: reason === "verified",
    reason,
    detail,
    network: network.name,
    sha256: claim.sha256,
    transaction: hash,
    on_ledger: transaction ? toLedgerView(transaction) : null,
  };
}

function compare(transaction: LedgerTransaction, claim: Claim, network: string): Finding {
  const { sha256, account, ledger, anchored_at } = toLedgerView(transaction);
  const when = `${anchored_at.slice(0, 16).replace("T", " ")} UTC, in ledger ${ledger} of ${network}`;

  if (!transaction.successful) {
    return ["transaction_failed", "The transaction is in the ledger, but it failed."];
  }
  if (account !== claim.account) {
    return [
      "wrong_account",
      `The transaction was sent by ${account}, not ${claim.account}. If you trust that account, name it and verify again.`,
    ];
  }
  if (sha256 === null) return ["not_an_anchor", "The transaction has no hash as its memo."];
  if (claim.sha256 === null) {
    return ["file_missing", `${claim.file} is missing. It was anchored at ${when}.`];
  }
  return sha256 === claim.sha256
    ? ["verified", `${claim.file} is byte for byte what was anchored at ${when}.`]
    : ["file_changed", `${claim.file} has changed since it was anchored at ${when}.`];
}

/** The signed transaction shows what was anchored, though only a ledger can show when. */
async function compareStored(row: Anchor, claim: Claim, { passphrase }: Network): Promise<string> {
  const { Transaction } = await loadSdk();
  const signed = new Transaction(row.envelope, passphrase);
  const isMatch =
    signed.hash().toString("hex") === row.hash &&
    signed.source === claim.account &&
    signed.memo.value?.toString("hex") === claim.sha256;

  return `${claim.file} ${isMatch ? "matches" : "does not match"} the Hall's copy of the signed transaction.`;
}

function toLedgerView(transaction: LedgerTransaction): NonNullable<Verification["on_ledger"]> {
  const { memo_type, memo = "", source_account, ledger, created_at } = transaction;
  return {
    sha256: memo_type === "hash" ? Buffer.from(memo, "base64").toString("hex") : null,
    account: source_account,
    ledger,
    anchored_at: new Date(created_at).toISOString(),
  };
}
