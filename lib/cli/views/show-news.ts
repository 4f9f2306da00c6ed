import { describeAsk } from "@/lib/briefing/describe-ask";
import { hasNews } from "@/lib/briefing/has-news";
import { awaitNews, type News } from "@/lib/briefing/operations";
import { oneLine } from "@/lib/text/one-line";
import type { Cli } from "../cli";
import { quote } from "../terminal/format";
import { describeDated } from "./describe-message";

interface Wait {
  readonly waitS: number;
  readonly after?: number;
  readonly sender?: string;
}

/** Short enough for any proxy. */
const POLL_S = 25;

export async function showNews(cli: Cli, wait: Wait): Promise<void> {
  const news = await pollNews(cli, wait);
  const { messages, tasks, asks, cursor } = news;
  const detail = hasNews(news)
    ? undefined
    : `Nothing new in ${wait.waitS} s. To read what came before: ${cli.command("room messages")}`;
  const from = wait.sender === undefined ? "" : ` --sender ${quote(wait.sender)}`;
  const again = cli.command(`room messages --wait ${wait.waitS}${from} --after ${cursor}`);
  cli.show({ ...news, messages: messages.toReversed(), total: messages.length, detail }, [
    detail,
    ...messages.map(describeDated),
    ...tasks.map(({ id, text }) => `Task ${id}: ${oneLine(text)}`),
    ...asks.map((ask) => oneLine(describeAsk(ask, "cli"))),
    `${asks.length > 0 ? "Afterwards, to" : "To"} wait on, and miss nothing meanwhile: ${again}`,
  ]);
}

async function pollNews(cli: Cli, { waitS, after, sender }: Wait): Promise<News> {
  const deadline = Date.now() + waitS * 1000;
  for (let cursor = after; ;) {
    const timeout_s = Math.min(POLL_S, Math.max(0, deadline - Date.now()) / 1000);
    const input = { room: cli.room, handle: cli.handle, sender, after: cursor, timeout_s };
    const news = await cli.client.call(awaitNews, input);
    if (hasNews(news) || Date.now() >= deadline) return news;
    cursor = news.cursor;
  }
}
