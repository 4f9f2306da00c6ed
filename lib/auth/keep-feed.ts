import type { LogEntry } from "@/lib/bus/log-entry";
import type { Caller } from "@/lib/operations/caller";
import type { Feed } from "@/lib/operations/implement";
import { trailsInView } from "@/lib/presence/trails-in-view";
import type { Hall } from "@/lib/runtime/hall";
import { type Grant, reachesRoom } from "./grant";
import { findGuestSeats } from "./guest-seats";

/** A tick quotes the room's plan and memory, which are not a guest's to read. */
export const HIDDEN_FROM_GUESTS = "coordination_tick";

/** Every stream passes through this, whatever its handler subscribed to. */
export function keepFeedInReach(hall: Hall, feed: Feed, caller: Caller): Feed {
  const { grant } = caller;
  if (grant?.rooms === undefined) return feed;

  async function* entries(limited: Grant): AsyncGenerator<LogEntry> {
    for await (const entry of feed.entries) {
      const isInReach =
        entry.room === null
          ? await isOfAgentInView(hall, entry, limited)
          : reachesRoom(limited, entry.room) || (await isAtOwnTable(hall, entry, caller));
      if (isInReach) yield entry;
    }
  }
  return { after: feed.after, entries: entries(grant) };
}

async function isOfAgentInView(hall: Hall, { data }: LogEntry, grant: Grant): Promise<boolean> {
  const item = JSON.parse(data) as { type?: string; agent_id?: string };
  if (grant.role !== "member" || item.type !== "presence_changed") return false;
  const trails = await trailsInView(hall, new Date(), grant);
  return trails.some(({ agentId }) => agentId === item.agent_id);
}

/** The seats are read afresh: a change adds a session to the Table, and a drop takes it away. */
async function isAtOwnTable(hall: Hall, entry: LogEntry, caller: Caller): Promise<boolean> {
  const isNear = caller.grant?.seats?.some(({ room }) => room === entry.room);
  if (!isNear || entry.sessionId === null) return false;
  const item = JSON.parse(entry.data) as { message_type?: string };
  if (item.message_type === HIDDEN_FROM_GUESTS) return false;
  const seats = await findGuestSeats(hall.db.prisma, caller.seatCookies);
  return seats.some(({ sessionId }) => sessionId === entry.sessionId);
}
