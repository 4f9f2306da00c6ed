import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { stringify } from "yaml";
import { getHealth } from "@/lib/host/contract";
import { joinFrontmatter } from "@/lib/modules/memory";
import { reindexRoom } from "@/lib/modules/memory/contract";
import type { Client } from "@/lib/transports/client/client";
import type { DataSet } from "./data-set";

export const ROOM = "bench";

const POLL_MS = 500;

/** Copies a room into place and waits for its vectors. Gives each key's document id. */
export async function loadRoom(
  client: Client,
  dataDir: string,
  { documents }: DataSet,
): Promise<Map<string, string>> {
  const draft = path.join(dataDir, ROOM);
  fs.mkdirSync(draft);
  const ids = new Map<string, string>();
  for (const [index, { id, title, text }] of documents.entries()) {
    // Keys are searched too, so they must say nothing of the document.
    const key = `n${index}`;
    const frontmatter = title ? stringify({ title }) : "";
    fs.writeFileSync(path.join(draft, `${key}.md`), joinFrontmatter(frontmatter, text));
    ids.set(key, id);
  }

  const startedAt = performance.now();
  const elapsed = (): string => `${((performance.now() - startedAt) / 1000).toFixed(0)} s`;
  fs.renameSync(draft, path.join(dataDir, "rooms", ROOM));
  const { errors } = await client.call(reindexRoom, { room: ROOM });
  console.log(`Searchable by keyword after ${elapsed()}, with ${errors} files refused.`);

  for (; ; await setTimeout(POLL_MS)) {
    const health = await client.call(getHealth, {});
    if (health.embeddings === "unavailable") throw new Error(health.reason);
    if (health.index_pending === 0) break;
    if (process.stdout.isTTY) process.stdout.write(`${health.index_pending} left to embed \r`);
  }
  console.log(`Searchable by meaning after ${elapsed()}.`);
  return ids;
}
