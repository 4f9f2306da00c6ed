import { createHash } from "node:crypto";
import { loadSdk } from "./sdk";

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
