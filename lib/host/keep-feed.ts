import { findGuestSeats } from "@/lib/modules/access";
import { readMessageEntry } from "@/lib/modules/messages/contract";
import { recordsInView } from "@/lib/modules/presence";
import { presenceChanged } from "@/lib/modules/presence/contract";
import { HIDDEN_FROM_GUESTS } from "@/lib/modules/sessions/contract";
import { type LogEntry, logTrimmed } from "@/lib/platform/events";
import type { Caller } from "@/lib/platform/operations/caller";
import { type Grant, reachesRoom } from "@/lib/platform/operations/grant";
import type { Feed } from "@/lib/platform/operations/implement";
import type { Hall } from "./hall";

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
      if (isInReach || entry.type === logTrimmed.type) yield entry;
    }
  }
  return { after: feed.after, entries: entries(grant) };
}

async function isOfAgentInView(hall: Hall, entry: LogEntry, grant: Grant): Promise<boolean> {
  const item = presenceChanged.read(entry);
  if (grant.role !== "member" || !item) return false;
  const records = await recordsInView(hall, new Date(), grant);
  return records.some(({ agentId }) => agentId === item.agent_id);
}

/** The seats are read afresh: a change adds a session to the Table, and a drop takes it away. */
async function isAtOwnTable(hall: Hall, entry: LogEntry, caller: Caller): Promise<boolean> {
  const isNear = caller.grant?.seats?.some(({ room }) => room === entry.room);
  if (!isNear || entry.sessionId === null) return false;
  if (readMessageEntry(entry)?.message_type === HIDDEN_FROM_GUESTS) return false;
  const seats = await findGuestSeats(hall.db.prisma, caller.seatCookies);
  return seats.some(({ sessionId }) => sessionId === entry.sessionId);
}
