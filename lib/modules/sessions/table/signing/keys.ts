import { createHmac, createPrivateKey, createPublicKey, type KeyObject } from "node:crypto";
import { HallError } from "@/lib/platform/errors/hall-error";

const KEY_BYTES = 32;

/** What comes before the 32 bytes of an Ed25519 private key in PKCS #8. */
const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

export interface KeyPair {
  readonly privateKey: KeyObject;
  /** 32 bytes in base64url, as in a JWK. */
  readonly publicKey: string;
}

/** The same secret and name always give the same pair, so the Hall stores one secret for all. */
export function deriveKeyPair(secret: string, name: string): KeyPair {
  const seed = createHmac("sha256", secret).update(name).digest();
  const key = Buffer.concat([PKCS8_PREFIX, seed]);
  const privateKey = createPrivateKey({ key, format: "der", type: "pkcs8" });
  return { privateKey, publicKey: toText(createPublicKey(privateKey)) };
}

export function toKeyObject(publicKey: string): KeyObject {
  return createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x: publicKey }, format: "jwk" });
}

/** A key in any of the usual forms, as the one form that the Hall keeps. */
export function readPublicKey(given: string | { x: string }): string {
  try {
    return toText(parse(typeof given === "string" ? given.trim() : given.x));
  } catch {
    throw new HallError(
      "invalid",
      "public_key is not an Ed25519 public key. Send its 32 bytes in base64url or hex, or as PEM or a JWK.",
      { code: "invalid_public_key" },
    );
  }
}

function parse(text: string): KeyObject {
  if (text.startsWith("-----BEGIN PUBLIC KEY")) return createPublicKey(text);
  const bytes = Buffer.from(text, /^[0-9a-f]{64}$/i.test(text) ? "hex" : "base64url");
  if (bytes.length === KEY_BYTES) return toKeyObject(bytes.toString("base64url"));
  return createPublicKey({ key: bytes, format: "der", type: "spki" });
}

function toText(key: KeyObject): string {
  const { crv, x } = key.export({ format: "jwk" });
  if (crv !== "Ed25519" || !x) throw new Error("The key is not an Ed25519 key.");
  return x;
}
