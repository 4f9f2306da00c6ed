import type { ParsedInputOf } from "@/lib/platform/operations/define";
import type { NodeContext } from "../handlers";
import type { Verification } from "./anchor";
import { findAnchor } from "./anchor-rows";
import { digestOf, fileOf, requireEpisode } from "./episode";
import type { LedgerTransaction } from "./horizon";
import { openNetwork } from "./network";
import type { verifyAnchor } from "./operations";
import { describeLostTransaction } from "./refusals";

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
  const row = input.transaction ? null : await findAnchor(context, episode);
  const hash = input.transaction?.toLowerCase() ?? row?.hash ?? null;
  const transaction = hash === null ? undefined : await network.horizon.findTransaction(hash);
  const claim: Claim = {
    file: input.sha256 ? "The copy" : fileOf(episode),
    sha256: input.sha256?.toLowerCase() ?? digestOf(episode) ?? null,
    account: input.account ?? network.account,
  };

  const find = (): Finding => {
    if (transaction) return compare(transaction, claim, network.name);
    if (hash === null) {
      return ["not_anchored", `${fileOf(episode)} has not been anchored on ${network.name}.`];
    }
    return row?.ledger === null
      ? ["pending", `The transaction ${hash} is not in a ledger yet. Repeat the call to anchor.`]
      : ["not_on_ledger", describeLostTransaction(network, hash)];
  };
  const [reason, detail] = find();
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

function toLedgerView(transaction: LedgerTransaction): NonNullable<Verification["on_ledger"]> {
  const { memo_type, memo = "", source_account, ledger, created_at } = transaction;
  return {
    sha256: memo_type === "hash" ? Buffer.from(memo, "base64").toString("hex") : null,
    account: source_account,
    ledger,
    anchored_at: new Date(created_at).toISOString(),
  };
}
