import { readFile, rm } from "node:fs/promises";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";

const recordSchema = z.object({ pid: z.int(), url: z.url() });

/** The server that last started on a data folder. It outlives a kill, so it may be stale. */
export type ServerRecord = z.infer<typeof recordSchema>;

function recordFile(dataDir: string): string {
  return path.join(dataDir, "hall", "server.json");
}

export async function readServerRecord(dataDir: string): Promise<ServerRecord | undefined> {
  try {
    return recordSchema.parse(JSON.parse(await readFile(recordFile(dataDir), "utf8")));
  } catch {
    return undefined;
  }
}

export async function writeServerRecord(dataDir: string, url: string): Promise<void> {
  await writeFileAtomic(recordFile(dataDir), JSON.stringify({ pid: process.pid, url }));
}

/** Leaves the record of another server that shares the folder. */
export async function removeServerRecord(dataDir: string): Promise<void> {
  const record = await readServerRecord(dataDir);
  if (record?.pid === process.pid) await rm(recordFile(dataDir), { force: true });
}
