import { getHealth } from "@/lib/health/operations";
import { reindexRoom } from "@/lib/memory/operations";
import type { Cli } from "../cli";
import { count } from "../terminal/format";
import { printAside } from "../terminal/print";
import { Progress } from "../terminal/progress";
import { describeSearch } from "../views/describe-search";

const HEALTH_EVERY_MS = 500;

export async function reindex(cli: Cli): Promise<void> {
  const { room } = cli;
  const progress = new Progress();
  const finished = new AbortController();
  // Progress is a courtesy: if it cannot be had, the call below says why.
  void showProgress(cli, room, progress, finished.signal).catch(() => undefined);

  const report = await cli.client.call(reindexRoom, { room }).finally(() => {
    finished.abort();
    progress.end();
  });
  printAside(report.warnings.map(({ file, message }) => `warning: ${file}: ${message}`));
  const health = await cli.unnamedClient.call(getHealth, {});
  const isBehind = health.embeddings !== "ready" || health.index_pending > 0;
  const { indexed, skipped, pruned, errors } = report;
  cli.show(report, [
    `Read ${count(indexed + skipped, "file")}: ${indexed} new or changed, ${skipped} up to date; ${pruned} gone, ${count(errors, "error")}.`,
    isBehind && describeSearch(health),
    cli.next("memory search WORDS"),
  ]);
}

async function showProgress(
  cli: Cli,
  room: string,
  progress: Progress,
  signal: AbortSignal,
): Promise<void> {
  const { followStream } = await import("@/lib/client/follow-stream");
  const { streamRoom } = await import("@/lib/messages/operations");
  const reading = followStream(
    cli.unnamedClient,
    streamRoom,
    { room },
    {
      signal,
      onItem: (item) => {
        if (!("type" in item) || item.type !== "index_progress") return;
        progress.update(`Reading files: ${item.done} of ${item.total}`);
      },
    },
  );
  await Promise.all([reading, showEmbedding(cli, progress, signal)]);
}

async function showEmbedding(cli: Cli, progress: Progress, signal: AbortSignal): Promise<void> {
  const { setInterval } = process.getBuiltinModule("node:timers/promises");
  for await (const options of setInterval(HEALTH_EVERY_MS, { signal }, { signal })) {
    const health = await cli.unnamedClient.call(getHealth, {}, options);
    if (health.download || health.index_pending > 0) progress.update(describeSearch(health));
  }
}
