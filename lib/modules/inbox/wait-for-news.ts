import { type Message, postedTypeSchema, readMessageEntry } from "@/lib/modules/messages/contract";
import { planChanged, type TaskChange } from "@/lib/modules/plan/contract";
import type { Room } from "@/lib/modules/rooms";
import { findAsks } from "@/lib/modules/sessions";
import { longPoll, startingPoint } from "@/lib/platform/bus/follow";
import { readEntries } from "@/lib/platform/bus/log";
import type { LogEntry } from "@/lib/platform/events";
import type { ParsedInputOf } from "@/lib/platform/operations/define";
import type { InboxContext } from "./context";
import { type awaitNews, hasNews, type News } from "./operations";

const OPENS_A_TASK: readonly TaskChange["kind"][] = ["added", "reworded", "unticked"];

export async function waitForNews(
  context: InboxContext,
  room: Room,
  { handle, sender, after, timeout_s: timeoutS }: Omit<ParsedInputOf<typeof awaitNews>, "room">,
  signal: AbortSignal,
): Promise<News> {
  const filter = { room: room.name };
  let cursor = await startingPoint(context.bus, after);

  const read = async (): Promise<News> => {
    const asks =
      handle === undefined || sender !== undefined
        ? []
        : await findAsks(context, { handle, room: room.name });
    for (;;) {
      const { entries, hasMore } = await readEntries(context.db, filter, cursor);
      cursor = entries.at(-1)?.id ?? cursor;

      const messages = postsIn(entries).filter((message) =>
        sender === undefined ? authorOf(message) !== handle : authorOf(message) === sender,
      );
      const tasks = sender === undefined ? tasksOpenedIn(entries, handle) : [];
      const news = { messages, tasks, asks, cursor };
      if (hasNews(news) || !hasMore) return news;
    }
  };
  return longPoll(context.bus, { filter, timeoutS, signal, read, isAnswer: hasNews });
}

function postsIn(entries: readonly LogEntry[]): Message[] {
  return entries
    .flatMap((entry) => readMessageEntry(entry) ?? [])
    .filter(({ message_type }) => postedTypeSchema.safeParse(message_type).success);
}

/** An event's new status is the doing of whoever moved it, not of whoever posted it. */
function authorOf({ moved_by, sender_handle }: Message): string | null {
  return moved_by === undefined ? sender_handle : moved_by;
}

function tasksOpenedIn(entries: readonly LogEntry[], reader: string | undefined): TaskChange[] {
  return entries
    .flatMap((entry) => planChanged.read(entry)?.tasks ?? [])
    .filter(({ kind, by }) => OPENS_A_TASK.includes(kind) && by !== reader);
}
