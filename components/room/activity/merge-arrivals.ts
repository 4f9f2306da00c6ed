import type { Message } from "@/lib/modules/messages/contract";

/**
 * Both lists are newest first. An arrival may repeat a message with a new status, which keeps
 * its place; if that place is on a page not yet loaded, it waits for that page.
 */
export function mergeArrivals(
  loaded: readonly Message[],
  arrivals: readonly Message[],
  hasOlderPages: boolean,
): Message[] {
  const horizon = (hasOlderPages && loaded.at(-1)?.created_at) || "";
  const byId = new Map<string, Message>();
  for (const message of [...arrivals, ...loaded].reverse()) {
    if (message.created_at >= horizon) byId.set(message.id, message);
  }
  return [...byId.values()]
    .reverse()
    .sort((a, b) => Number(a.created_at < b.created_at) - Number(a.created_at > b.created_at));
}
