/**
 * Sixteen hex digits (64-bit FNV-1a) that stand for these parts in a name. It guards no secret,
 * and loading node:crypto would cost the edit hook more than all of its own work.
 */
export function digest(parts: readonly (string | number)[]): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(JSON.stringify(parts))) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, "0");
}
