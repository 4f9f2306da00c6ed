import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseNote } from "@/lib/modules/memory";
import { keyOfFile } from "@/lib/modules/memory/contract";
import { unlessMissing } from "@/lib/platform/errors/system-error";
import type { Client } from "@/lib/transports/client/client";
import type { Ledger } from "./ledger";
import { type Contents, factsOf, readContents, readIndex } from "./read-hall";
import { readSeal } from "./sealed-text";
import { ISSUES, NOTES, ROOM } from "./writers";

export const FAULT_KINDS = [
  "missing writes",
  "torn files",
  "temporary files",
  "stale index rows",
  "wrong outcomes",
  "refused writes",
] as const;

export interface Fault {
  readonly kind: (typeof FAULT_KINDS)[number];
  readonly detail: string;
}

/** Less than the time to the first rescan, so that it is the start which has to put things right. */
const PATIENCE_MS = 30_000;
const LOOK_EVERY_MS = 100;

/** Holds a Hall that has just started to all that was acknowledged before it was killed. */
export async function inspect(
  client: Client,
  dataDir: string,
  ledger: Ledger,
  patienceMs = PATIENCE_MS,
): Promise<Fault[]> {
  const roomDir = path.join(dataDir, "rooms", ROOM);
  const deadline = performance.now() + patienceMs;
  // A file can go as it is read, while the Hall takes back a batch.
  const look = (): Promise<Fault[] | undefined> => unlessMissing(inspectDisk(client, roomDir));
  let onDisk = await look();
  while (onDisk?.length !== 0 && performance.now() < deadline) {
    await sleep(LOOK_EVERY_MS);
    onDisk = await look();
  }

  const contents = await readContents(client);
  const missing = ledger.settle(factsOf(contents));
  return [
    ...(onDisk ?? (await inspectDisk(client, roomDir))),
    ...missing.map((detail): Fault => ({ kind: "missing writes", detail })),
    ...inspectOutcomes(contents),
  ];
}

async function inspectDisk(client: Client, roomDir: string): Promise<Fault[]> {
  const faults: Fault[] = [];
  const index = new Map((await readIndex(client)).map((memory) => [memory.key, memory]));

  for (const file of listFiles(roomDir)) {
    const key = keyOfFile(file);
    if (key === undefined) {
      faults.push({ kind: "temporary files", detail: file });
      continue;
    }
    const text = readFileSync(path.join(roomDir, file), "utf8");
    const { hash, body, version } = parseNote(text);
    const isWhole = text.endsWith("\n") && version && (!key.startsWith(NOTES) || readSeal(body));
    if (!isWhole) faults.push({ kind: "torn files", detail: file });

    const row = index.get(key);
    index.delete(key);
    if (row?.content_hash !== hash || row.content_text !== body) {
      faults.push({ kind: "stale index rows", detail: `${key} differs from its file` });
    }
  }
  for (const key of index.keys()) {
    faults.push({ kind: "stale index rows", detail: `${key} has no file` });
  }
  return faults;
}

/** Every session is played to an agreement, which is announced once and has one task to an issue. */
function inspectOutcomes({ sessions, outcomes, tasks }: Contents): Fault[] {
  return sessions.flatMap(({ active, topic, display_name, short_id, outcome }): Fault[] => {
    const announced = outcomes.filter(({ room_name }) => room_name === display_name).length;
    const planned = tasks.filter(({ text }) => text.includes(`(decision ${short_id})`)).length;
    const isRight =
      outcome?.reason === "agreed" && announced === 1 && planned === Object.keys(ISSUES).length;
    const detail = `${topic} is ${outcome?.reason}, with ${announced} outcomes and ${planned} tasks`;
    return active || isRight ? [] : [{ kind: "wrong outcomes", detail }];
  });
}

function listFiles(roomDir: string): string[] {
  return readdirSync(roomDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => path.relative(roomDir, path.join(parentPath, name)))
    .map((file) => file.replaceAll(path.sep, "/"));
}
