import { HallError } from "@/lib/platform/errors/hall-error";
import type { OutputOf } from "@/lib/platform/operations/define";
import type { NodeContext } from "../handlers";
import type { LedgerAccount } from "./horizon";
import { loadSdk, type Network, openNetwork } from "./network";
import type { lookupAccount } from "./operations";
import { accountLost, unfunded } from "./refusals";

export async function readAccount(
  context: NodeContext,
  given: string | undefined,
): Promise<OutputOf<typeof lookupAccount>> {
  const network = await openNetwork(context);
  const account = given ?? network.account;
  const { sequence, balances } =
    account === network.account
      ? await requireOwnAccount(context, network)
      : await requireAccount(network, account);
  return {
    account,
    network: network.name,
    sequence,
    balances: balances.map((line) => ({ asset: assetOf(line), balance: line.balance })),
  };
}

export async function requireOwnAccount(
  context: NodeContext,
  network: Network,
): Promise<LedgerAccount> {
  const { horizon, account, passphrase } = network;
  const found = await horizon.findAccount(account);
  if (found) return found;

  const earlier = await context.db.prisma.anchor.count({
    where: { account, network: passphrase, ledger: { not: null } },
  });
  throw earlier > 0 ? accountLost(network) : unfunded(network);
}

async function requireAccount({ horizon, name }: Network, account: string): Promise<LedgerAccount> {
  if (!(await loadSdk()).StrKey.isValidEd25519PublicKey(account)) {
    throw new HallError("invalid", "account: fails its checksum, so a character of it is wrong.");
  }
  const found = await horizon.findAccount(account);
  if (found) return found;
  throw new HallError(
    "not_found",
    `${name} has no account ${account}. One exists once it is funded.`,
    {
      code: "account_not_found",
    },
  );
}

function assetOf(line: LedgerAccount["balances"][number]): string {
  if (line.asset_type === "native") return "XLM";
  return line.liquidity_pool_id
    ? `pool:${line.liquidity_pool_id}`
    : `${line.asset_code}:${line.asset_issuer}`;
}
