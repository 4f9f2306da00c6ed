import { createHash } from "node:crypto";
import type * as Sdk from "@stellar/stellar-sdk";
import type { Keypair } from "@stellar/stellar-sdk";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { NodeContext } from "../handlers";
import { Horizon } from "./horizon";

const NAMES = new Map([
  ["Test SDF Network ; September 2015", "testnet"],
  ["Public Global Stellar Network ; September 2015", "mainnet"],
]);

export interface Network {
  readonly name: string;
  readonly passphrase: string;
  readonly horizon: Horizon;
  /** The Hall's own. */
  readonly account: string;
  readonly key: Keypair;
}

export function networkName(passphrase: string): string {
  return NAMES.get(passphrase) ?? passphrase;
}

/** The only way to a Horizon, so that none is contacted until the owner has set a key. */
export async function openNetwork(context: NodeContext): Promise<Network> {
  const { secret_key, horizon_url, network_passphrase: passphrase } = context.settings.stellar;
  if (secret_key === undefined) {
    throw new HallError(
      "conflict",
      'Stellar is off. The owner turns it on with "mycelium config set stellar.secret_key", then "mycelium config apply".',
      { code: "stellar_off" },
    );
  }

  const { Keypair, StrKey } = await loadSdk();
  if (!StrKey.isValidEd25519SecretSeed(secret_key)) {
    throw new HallError(
      "conflict",
      "stellar.secret_key fails its checksum, so a character of it is wrong. Set it again.",
      { code: "stellar_bad_key" },
    );
  }
  const key = Keypair.fromSecret(secret_key);
  const horizon = new Horizon(horizon_url, context.closing);
  return { name: networkName(passphrase), passphrase, horizon, account: key.publicKey(), key };
}

/** The only import of the SDK, which takes longer to load than the rest of this folder together. */
export function loadSdk(): Promise<typeof Sdk> {
  return import("@stellar/stellar-sdk");
}

const PREFIX = "Stellar Signed Message:\n";

/** SEP-53. `signature` is in base64, and `account` is the signer's G address. */
export async function isSignedMessage(
  message: string | Uint8Array,
  signature: string,
  account: string,
): Promise<boolean> {
  const { Keypair } = await loadSdk();
  const digest = createHash("sha256").update(PREFIX).update(message).digest();
  try {
    return Keypair.fromPublicKey(account).verify(digest, Buffer.from(signature, "base64"));
  } catch {
    return false;
  }
}
