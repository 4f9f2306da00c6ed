import type { KeyObject } from "node:crypto";
import canonicalize from "canonicalize";
import { base64url, decodeProtectedHeader, FlattenedSign, flattenedVerify } from "jose";
import { toKeyObject } from "./keys";

/** The RFC 8785 form. */
export function canonical(value: object): string {
  return canonicalize(value) ?? "";
}

/** Adds a detached JWS over the value's canonical form. */
export async function sign<Value extends object>(
  value: Value,
  privateKey: KeyObject,
): Promise<Value & { signature: string }> {
  const jws = await new FlattenedSign(Buffer.from(canonical(value)))
    .setProtectedHeader({ alg: "EdDSA" })
    .sign(privateKey);
  return { ...value, signature: `${jws.protected}..${jws.signature}` };
}

/** Takes an unencoded payload (RFC 7797) too, as some signers make detached signatures that way. */
export async function isSignedBy(
  { signature: detached, ...value }: { signature: string },
  publicKey: string,
): Promise<boolean> {
  const [, header, signature] = /^([\w-]+)\.\.([\w-]+)$/.exec(detached) ?? [];
  if (!header || !signature) return false;
  try {
    const bytes = Buffer.from(canonical(value));
    const isUnencoded = decodeProtectedHeader({ protected: header }).b64 === false;
    await flattenedVerify(
      { protected: header, signature, payload: isUnencoded ? bytes : base64url.encode(bytes) },
      toKeyObject(publicKey),
      { algorithms: ["EdDSA", "Ed25519"] },
    );
    return true;
  } catch {
    return false;
  }
}
