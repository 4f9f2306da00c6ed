import { hash, Keypair } from "@stellar/stellar-sdk";
import { canonical } from "@/lib/modules/sessions";
import type { Manifest } from "../pool/manifest";

/** A registration, less its code, as a node's builder would make it. */
export function signManifest(alliance: string, fields: object = {}, key = Keypair.random()) {
  const manifest: Manifest = {
    protocol: "mikoriza/0.1-mock",
    alliance,
    app: "Swap desk",
    purpose: "Trades between assets",
    origin: "https://swap.example",
    tools: ["describe_node", "list_capabilities", "quote_swap"],
    ...fields,
  };
  const signature = key.sign(hash(Buffer.from(`Stellar Signed Message:\n${canonical(manifest)}`)));
  return {
    alliance,
    manifest,
    public_key: key.publicKey(),
    signature: signature.toString("base64"),
  };
}
