import { startingPoint } from "@/lib/bus/follow";
import { readEntries } from "@/lib/bus/log";
import { longPoll } from "@/lib/bus/long-poll";
import { type Message, postedTypeSchema } from "@/lib/messages/message";
import { findAsks } from "@/lib/negotiation/find-asks";
import type { ParsedInputOf } from "@/lib/operations/define";
import type { TaskChange } from "@/lib/plan/plan";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { hasNews } from "./has-news";
import type { awaitNews, News } from "./operations";

type Item = Message | { type: string; tasks?: TaskChange[] };

const OPENS_A_TASK: readonly TaskChange["kind"][] = ["added", "reworded", "unticked"];

export async function waitForNews(
  hall: Hall,
  room: Room,
  { handle, sender, after, timeout_s: timeoutS }: Omit<ParsedInputOf<typeof awaitNews>, "room">,
  signal: AbortSignal,
): Promise<News> {
  const filter = { room: room.name };
  let cursor = await startingPoint(hall.bus, after);

  const read = async (): Promise<News> => {
    const asks =
      handle === undefined || sender !== undefined
        ? []
        : await findAsks(hall, { handle, room: room.name });
    for (;;) {
      const { entries, hasMore } = await readEntries(hall.db, filter, cursor);
      cursor = entries.at(-1)?.id ?? cursor;
      const items = entries.map(({ data }) => JSON.parse(data) as Item);
      const messages = postsIn(items).filter((message) =>
        sender === undefined ? authorOf(message) !== handle : authorOf(message) === sender,
      );
      const tasks = sender === undefined ? tasksOpenedIn(items, handle) : [];
      const news = { messages, tasks, asks, cursor };
      if (hasNews(news) || !hasMore) return news;
    }
  };
  return longPoll(hall.bus, { filter, timeoutS, signal, read, isAnswer: hasNews });
}

function postsIn(items: Item[]): Message[] {
  return items
    .filter((item) => "message_type" in item)
    .filter(({ message_type }) => postedTypeSchema.safeParse(message_type).success);
}

/** An event's new status is the doing of whoever moved it, not of whoever posted it. */
function authorOf({ moved_by, sender_handle }: Message): string | null {
  return moved_by === undefined ? sender_handle : moved_by;
}

function tasksOpenedIn(items: Item[], reader: string | undefined): TaskChange[] {
  return items
    .flatMap((item) => ("type" in item && item.type === "plan_changed" && item.tasks) || [])
    .filter(({ kind, by }) => OPENS_A_TASK.includes(kind) && by !== reader);
}
