import type { IncomingMessage } from "node:http";
import { formatBytes, LIMITS } from "@/lib/config/limits";
import { HallError } from "@/lib/errors/hall-error";

export function checkRequestSize(bytes: number): void {
  if (bytes <= LIMITS.requestBytes) return;
  throw new HallError(
    "too_large",
    `The request is larger than the limit of ${formatBytes(LIMITS.requestBytes)}. Send it in parts.`,
  );
}

/** Stops at the limit, also for a body that did not declare its length. */
export async function readBody(request: Request): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  const reader = request.body?.getReader();
  let bytes = 0;
  while (reader) {
    const { done, value } = await reader.read().catch(refuseCutOff);
    if (done) break;
    bytes += value.length;
    checkRequestSize(bytes);
    chunks.push(value);
  }
  return Buffer.concat(chunks);
}

/** The sender has gone, which is no fault of the Hall's. */
function refuseCutOff(): never {
  throw new HallError("invalid", "The body was cut off before its end. Send it again.");
}

/**
 * Many clients read no answer until they have sent everything, and would wait for ever on a body
 * that was refused half way. Node does this itself only for one that nothing began to read.
 */
export function discardRest(request: IncomingMessage): void {
  if (!request.complete) request.removeAllListeners("readable").removeAllListeners("data").resume();
}
