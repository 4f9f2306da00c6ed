import type { Anchor } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Network } from "./network";

export function unfunded({ name, account }: Network): HallError {
  const how = name === "testnet" ? "Friendbot does that for nothing" : "send it at least 2 XLM";
  return new HallError(
    "conflict",
    `The account ${account} has no funds to spend on ${name}. Fund it (${how}), and try again.`,
    { code: "stellar_unfunded", account },
  );
}

export function accountLost({ name, account }: Network): HallError {
  const cause =
    name === "mainnet" ? "it has been merged into another" : "the network has been reset";
  return new HallError(
    "conflict",
    `The account ${account} has anchored on ${name} before and is no longer there, so ${cause}. Fund it, and try again.`,
    { code: "stellar_reset", account },
  );
}

/** Why a Horizon lacks a transaction. `ledger` is the one that held it, if the Hall has a note. */
export async function explainAbsence(
  { name, horizon }: Network,
  hash: string,
  ledger: number | null | undefined,
): Promise<[reason: "too_old" | "not_on_ledger", detail: string]> {
  const oldest = await horizon.findOldestLedger();
  const fullHistory = "set stellar.horizon_url to one with full history";

  if (ledger && oldest && ledger < oldest) {
    return [
      "too_old",
      `The transaction ${hash} is too old to look up: it went into ledger ${ledger}, and this Horizon's history starts at ${oldest}. To verify it, ${fullHistory}.`,
    ];
  }

  const mayBeOlder = !ledger || !oldest;
  const causes = [
    name !== "mainnet" && "The network may have been reset, which erases every anchor on it.",
    mayBeOlder && `If it is older than this Horizon's history, ${fullHistory}.`,
  ];
  const absence = `The transaction ${hash} is not on ${name}.`;
  return ["not_on_ledger", [absence, ...causes.filter(Boolean)].join(" ")];
}

export function stillPending({ hash, shortId }: Anchor): HallError {
  return new HallError(
    "unavailable",
    `Horizon has not confirmed the anchor of ${shortId}, transaction ${hash}. Try again: that same transaction will be looked up or sent again, and no other goes before it.`,
    { code: "anchor_pending", transaction: hash },
  );
}

/** For one of Horizon's result codes. */
export function refused(network: Network, result: string): HallError {
  const refusal = (code: string, detail: string): HallError =>
    new HallError("conflict", detail, { code, result });

  switch (result) {
    case "tx_insufficient_balance":
    case "tx_no_source_account":
      return unfunded(network);
    case "tx_bad_seq":
      return refusal(
        "stellar_bad_sequence",
        `The sequence number of ${network.account} has moved on (tx_bad_seq), so something else is using that account. Try again, and give the Hall an account of its own.`,
      );
    case "tx_bad_auth":
      return refusal(
        "stellar_bad_auth",
        "The network did not accept the signature (tx_bad_auth). Check that stellar.network_passphrase is that of the network at stellar.horizon_url.",
      );
    case "tx_insufficient_fee":
      return refusal(
        "stellar_busy",
        "The network is busy, and wants a higher fee than the Hall offers (tx_insufficient_fee). Try again later.",
      );
    default:
      return refusal("stellar_refused", `The network refused the transaction (${result}).`);
  }
}
