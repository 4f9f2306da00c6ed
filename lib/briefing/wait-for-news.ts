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
  { handle, after, timeout_s: timeoutS }: Omit<ParsedInputOf<typeof awaitNews>, "room">,
  signal: AbortSignal,
): Promise<News> {
  const filter = { room: room.name };
  let cursor = await startingPoint(hall.bus, after);

  const read = async (): Promise<News> => {
    const asks = handle === undefined ? [] : await findAsks(hall, { handle, room: room.name });
    for (;;) {
      const { entries, hasMore } = await readEntries(hall.db, filter, cursor);
      cursor = entries.at(-1)?.id ?? cursor;
      const items = entries.map(({ data }) => JSON.parse(data) as Item);
      const news = { ...pickNews(items, handle), asks, cursor };
      if (hasNews(news) || !hasMore) return news;
    }
  };
  return longPoll(hall.bus, { filter, timeoutS, signal, read, isAnswer: hasNews });
}

function pickNews(items: Item[], handle: string | undefined): Pick<News, "messages" | "tasks"> {
  return {
    messages: items
      .filter((item) => "message_type" in item)
      .filter(({ message_type }) => postedTypeSchema.safeParse(message_type).success)
      .filter(({ sender_handle }) => sender_handle !== handle),
    tasks: items
      .flatMap((item) => ("type" in item && item.type === "plan_changed" && item.tasks) || [])
      .filter(({ kind, by }) => OPENS_A_TASK.includes(kind) && by !== handle),
  };
}
