import { rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { explainStartFailure } from "@/lib/platform/errors/to-hall-error";
import { writeAtomic } from "@/lib/platform/files/write-atomic";
import { hasProcess, readServerRecords, type ServerRecord } from "./read-server-records";

/** Servers on PostgreSQL may share a data folder, so each has a file. The names sort by age. */
const OWN_NAME = `server-${Date.now()}-${process.pid}.json`;

/** This process's own where it is a server, else the likeliest to be running. */
export async function readServerRecord(dataDir: string): Promise<ServerRecord | undefined> {
  const records = readServerRecords(dataDir);
  return records.find(({ file }) => file === ownFile(dataDir)) ?? records[0];
}

/** Also clears away the records of servers that were killed. */
export async function writeServerRecord(dataDir: string, url: string): Promise<void> {
  const own = { pid: process.pid, url, host: os.hostname() };
  try {
    for (const record of readServerRecords(dataDir)) {
      const isDead = record.pid === own.pid || !hasProcess(record);
      if (isDead && (record.host ?? own.host) === own.host) await rm(record.file, { force: true });
    }
    await writeAtomic(ownFile(dataDir), JSON.stringify(own));
  } catch (error) {
    throw explainStartFailure(dataDir, error);
  }
}

/** A record that cannot be removed is only stale, which is no reason to fail a stop. */
export async function removeServerRecord(dataDir: string): Promise<void> {
  await rm(ownFile(dataDir), { force: true }).catch(() => {});
}

function ownFile(dataDir: string): string {
  return path.join(dataDir, "hall", OWN_NAME);
}
