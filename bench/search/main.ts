import { parseArgs } from "node:util";
import { getRoom } from "@/lib/modules/rooms/contract";
import { searchMemories, type SearchMode, searchModeSchema } from "@/lib/modules/search/contract";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { type Client, createClient } from "@/lib/transports/client/client";
import { startServer } from "@/scripts/lib/launch-server.mjs";
import { type DataSet, readDataSet } from "./data-set";
import { generateDataSet } from "./generate-data-set";
import { loadRoom, ROOM } from "./load-room";
import { mean, ndcg, percentile, recall } from "./metrics";

const DEPTH = 10;

async function timed<T>(times: number[], call: () => Promise<T>): Promise<T> {
  const startedAt = performance.now();
  const result = await call();
  times.push(performance.now() - startedAt);
  return result;
}

async function measure(
  client: Client,
  { queries }: DataSet,
  ids: ReadonlyMap<string, string>,
  mode: SearchMode,
): Promise<Record<string, number>> {
  const [gains, recalls, times, baselines]: [number[], number[], number[], number[]] = [
    [],
    [],
    [],
    [],
  ];
  for (const { text, relevant } of queries) {
    await timed(baselines, () => client.call(getRoom, { room: ROOM }));
    const request = { room: ROOM, query: text, limit: DEPTH, mode };
    const answer = await timed(times, () => client.call(searchMemories, request));
    if (answer.notice) throw new Error(answer.notice);

    const ranking = answer.results.map(({ memory }) => ids.get(memory.key) ?? "");
    gains.push(ndcg(ranking, new Set(relevant), DEPTH));
    recalls.push(recall(ranking, new Set(relevant)));
  }

  const rounded = (value: number, digits: number): number => Number(value.toFixed(digits));
  return {
    [`nDCG@${DEPTH}`]: rounded(mean(gains), 3),
    [`recall@${DEPTH}`]: rounded(mean(recalls), 3),
    "p50 ms": rounded(percentile(times, 0.5), 1),
    "p95 ms": rounded(percentile(times, 0.95), 1),
    "p50 ÷ reading the room": rounded(percentile(times, 0.5) / percentile(baselines, 0.5), 1),
  };
}

async function main(): Promise<void> {
  const { values } = parseArgs({ options: { data: { type: "string" } } });
  const dataSet = values.data ? readDataSet(values.data) : generateDataSet();
  const { name, documents, queries } = dataSet;
  console.log(`Search on ${name}: ${documents.length} notes, ${queries.length} queries.`);

  const server = await startServer();
  try {
    const client = createClient({ baseUrl: server.url });
    const ids = await loadRoom(client, server.dataDir, dataSet);
    const table: Record<string, Record<string, number>> = {};
    for (const mode of searchModeSchema.options) {
      table[mode] = await measure(client, dataSet, ids, mode);
    }
    console.table(table);
  } finally {
    await server.stop();
  }
}

await main().catch((error) => {
  console.error(errorMessage(error));
  process.exitCode = 1;
});
