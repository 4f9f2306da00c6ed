import type { Message } from "@/lib/messages/message";
import { sleep } from "./sleep";

const POLL_MS = 1000;

/** Whether `readLatest` came to hold a new message from someone other than `handle` in time. */
export async function waitForMessage(
  readLatest: () => Promise<{ messages: readonly Message[] }>,
  handle: string | undefined,
  timeoutS: number,
): Promise<boolean> {
  const deadline = Date.now() + timeoutS * 1000;
  const seen = new Set((await readLatest()).messages.map(({ id }) => id));
  const isNews = ({ id, sender_handle }: Message): boolean =>
    !seen.has(id) && sender_handle !== handle;
  while (Date.now() < deadline) {
    await sleep(Math.min(POLL_MS, deadline - Date.now()));
    if ((await readLatest()).messages.some(isNews)) return true;
  }
  return false;
}
