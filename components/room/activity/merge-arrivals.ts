import type { Message } from "@/lib/modules/messages/contract";

/**
 * Newest first. An arrival may repeat a message with a new status, which keeps its place. What is
 * older than `horizon` waits until its neighbours have been loaded.
 */
export function mergeArrivals(
  loaded: readonly Message[],
  arrivals: readonly Message[],
  horizon: string,
): Message[] {
  const byId = new Map<string, Message>();
  for (const message of [...arrivals, ...loaded].reverse()) {
    if (message.created_at >= horizon) byId.set(message.id, message);
  }
  return [...byId.values()]
    .reverse()
    .sort((a, b) => Number(a.created_at < b.created_at) - Number(a.created_at > b.created_at));
}
