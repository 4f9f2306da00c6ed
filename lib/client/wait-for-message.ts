import type { Message } from "@/lib/messages/message";
import { sleep } from "./sleep";

const POLL_MS = 1000;

/** Resolves once `readNewest` gives a new message from someone other than `handle`, or in time. */
export async function waitForMessage(
  readNewest: () => Promise<Message | undefined>,
  handle: string | undefined,
  timeoutS: number,
): Promise<void> {
  const deadline = Date.now() + timeoutS * 1000;
  const seen = await readNewest();
  while (Date.now() + POLL_MS <= deadline) {
    await sleep(POLL_MS);
    const newest = await readNewest();
    if (newest && newest.id !== seen?.id && newest.sender_handle !== handle) return;
  }
}
