import { requireChannel } from "@/lib/modules/rooms";
import { roomDeleted } from "@/lib/modules/rooms/contract";
import { follow, startingPoint } from "@/lib/platform/bus/follow";
import type { LogEntry, LogFilter } from "@/lib/platform/events";
import { type Feed, type Handlers, implementStream } from "@/lib/platform/operations/implement";
import type { Hall } from "./hall";
import { streamAgent, streamHall, streamRoom } from "./operations";

export const streamHandlers: Handlers<Hall> = [
  implementStream(streamRoom, async (hall, input, { signal }) => {
    const { room, sessionId } = await requireChannel(hall, input.room);
    return openFeed(hall, { room: room.name, sessionId }, input.last_event_id, signal);
  }),
  implementStream(streamAgent, (hall, { handle, last_event_id }, { signal }) =>
    openFeed(hall, { handle }, last_event_id, signal),
  ),
  implementStream(streamHall, (hall, { last_event_id }, { signal }) =>
    openFeed(hall, {}, last_event_id, signal),
  ),
];

async function openFeed(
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
    if (entry.type === roomDeleted.type) return;
  }
}
