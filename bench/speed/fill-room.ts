import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Connection } from "./connection";
import { inParallel } from "./timing";
import { Writer } from "./writer";

export const ROOM = "bench";
export const ROOM_PATH = `/api/rooms/${ROOM}`;
export const AGENTS = Array.from({ length: 50 }, (_, index) => `agent-${index}`);

const OPEN_EVENTS = 40;
const TASKS = 20;
const POLL_MS = 100;

export function writeNotes(count: number, seed: number): string[] {
  const writer = new Writer(seed);
  return Array.from({ length: count }, () => writer.note());
}

/** Has a whole folder of notes appear at once, as a checkout or a copy would. */
export function placeRoom(dataDir: string, room: string, notes: readonly string[]): void {
  const draft = path.join(dataDir, room);
  for (const [index, note] of notes.entries()) {
    const file = path.join(draft, `${Writer.key(index)}.md`);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, `${note}\n`);
  }
  fs.renameSync(draft, path.join(dataDir, "rooms", room));
}

export async function countPending(hall: Connection): Promise<number> {
  const health = await hall.json<{ index_pending: number; embeddings: string; reason?: string }>(
    "GET",
    "/api/health",
  );
  if (health.embeddings === "unavailable") throw new Error(health.reason);
  return health.index_pending;
}

export async function awaitIndex(hall: Connection, room: string): Promise<void> {
  await hall.send("GET", `/api/rooms/${room}`);
  await hall.send("GET", `/api/rooms/${room}/memory?limit=1`);
  while ((await countPending(hall)) > 0) await setTimeout(POLL_MS);
}

/** Reading the graph waits until it has caught up, which leaves the Hall with nothing to do. */
export async function awaitQuiet(hall: Connection, room = ROOM): Promise<void> {
  await awaitIndex(hall, room);
  for (let pending = 1; pending > 0;) {
    ({ pending } = await hall.json<{ pending: number }>("GET", `/api/rooms/${room}/graph?limit=1`));
  }
}

/** A tenth are direct, and a tenth are actions and concerns, of which a few are still open. */
export async function postHistory(hall: Connection, count: number): Promise<void> {
  const writer = new Writer(2);
  const openEvery = count / OPEN_EVENTS;
  await inParallel(count, 8, (index) => {
    const status = index % openEvery === 0 ? "open" : index % 10 === 0 ? "resolved" : undefined;
    const kind = Math.floor(index / openEvery) % 2 === 0 ? "action" : "concern";
    return hall.send("POST", `${ROOM_PATH}/messages`, {
      sender_handle: AGENTS[index % 5],
      content: writer.sentence(),
      ...(index % 10 === 1 && { message_type: "direct", recipient_handle: AGENTS[index % 7] }),
      ...(status && { message_type: "event", metadata: { kind, status } }),
    });
  });
  for (let task = 0; task < TASKS; task++) {
    await hall.send("POST", `${ROOM_PATH}/plan/tasks`, { text: writer.sentence() });
  }
}

/** Five agents to a project, each in a worktree of its own and with files that it means to change. */
export async function declareAgents(hall: Connection): Promise<void> {
  for (const [index, agent] of AGENTS.entries()) {
    await hall.send("POST", "/api/presences/handshake", {
      agent_id: agent,
      root: `/projects/project-${index % 10}`,
      caller_root: `/worktrees/${agent}`,
      intent: "Change a module",
      working_set: [`src/module-${index}/**`, `test/module-${index}.test.ts`],
    });
  }
}
