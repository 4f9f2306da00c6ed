import { follow, startingPoint } from "@/lib/bus/follow";
import type { Change, LogEntry, LogFilter } from "@/lib/bus/log-entry";
import type { Feed } from "@/lib/operations/implement";
import type { Hall } from "@/lib/runtime/hall";

export async function openFeed(
  hall: Hall,
  filter: LogFilter,
  lastEventId: number | undefined,
  signal: AbortSignal,
): Promise<Feed> {
  const after = await startingPoint(hall.bus, lastEventId);
  const entries = follow(hall.bus, filter, after, signal);
  return { after, entries: filter.room === undefined ? entries : untilRoomDeleted(entries) };
}

async function* untilRoomDeleted(entries: AsyncIterable<LogEntry>): AsyncGenerator<LogEntry> {
  for await (const entry of entries) {
    yield entry;
    if (isRoomDeletion(entry)) return;
  }
}

/** The cheap test comes first, because this runs for every entry and every reader. */
function isRoomDeletion({ data }: LogEntry): boolean {
  return data.includes("room_deleted") && (JSON.parse(data) as Change).type === "room_deleted";
}
