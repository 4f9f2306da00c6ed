import { randomBytes, randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { searchMemories } from "@/lib/modules/search/contract";
import { LIMITS } from "@/lib/platform/config/limits";
import type { OutputOf } from "@/lib/platform/operations/define";
import { Dice } from "../mediator/dice";
import type { Connection } from "../speed/connection";
import { AGENTS, awaitQuiet, placeRoom, writeNotes } from "../speed/fill-room";
import { inParallel, median, timed } from "../speed/timing";
import { Writer } from "../speed/writer";

export interface Scene {
  readonly hall: Connection;
  readonly dataDir: string;
  readonly room: string;
  /** The room's route. */
  readonly path: string;
}

export interface Load {
  readonly name: string;
  /** Makes the room, before the calls are timed. An empty one unless given. */
  prepare?(scene: Scene): Promise<void>;
  /** Resolves to a remark. */
  run(scene: Scene): Promise<string>;
}

/** Eight notes of this size, as JSON, are the most that one request holds. */
const NOTE_LENGTH = 1_000_000;
const BURST_MS = 5000;
/** For what the Hall goes on with after its answer. */
const AFTERMATH_MS = 2000;

function repeatUpTo(length: number, separator: string, part: (index: number) => string): string {
  const parts: string[] = [];
  for (let size = 0; size < length; size += (parts.at(-1)?.length ?? 0) + separator.length) {
    parts.push(part(parts.length));
  }
  return parts.slice(0, -1).join(separator);
}

function logLines(): string {
  return repeatUpTo(NOTE_LENGTH, "\n", (line) => {
    const time = new Date(1_700_000_000_000 + 37 * line).toISOString();
    return `${time} INFO request=${randomUUID()} user=${randomUUID()} status=200 ms=${line % 900}`;
  });
}

function minifiedJson(): string {
  const record = (id: number): string =>
    JSON.stringify({ id, sha: randomBytes(20).toString("hex"), path: `src/part${id}/index.ts` });
  return `[${repeatUpTo(NOTE_LENGTH, ",", record)}]`;
}

async function requireFound(
  hall: Connection,
  path: string,
  query: string | undefined,
  key: string,
): Promise<void> {
  for (;;) {
    const { results, notice } = await hall.json<OutputOf<typeof searchMemories>>(
      "POST",
      `${path}/memory/search`,
      { query },
    );
    if (results[0]?.memory.key === key) return;
    if (!notice?.includes("being indexed")) throw new Error(`${query} did not find ${key}.`);
  }
}

/** Writes them, finds the last by its last id, writes over them, and deletes one. */
function largeNotes(name: string, count: number, write: () => string): Load {
  return {
    name,
    async run({ hall, path }) {
      const writeAll = async (): Promise<{ ms: number; last: string }> => {
        const values = Array.from({ length: count }, write);
        const items = values.map((value, at) => ({ key: `dump-${at}`, value, created_by: "a" }));
        const ms = await timed(() => hall.send("POST", `${path}/memory`, { items }));
        return { ms, last: values.at(-1) ?? "" };
      };

      const { ms, last } = await writeAll();
      const query = last
        .slice(-500)
        .match(/(?<=[^\w-])[\w-]{20,}(?=[^\w-])/g)
        ?.at(-1);
      const searchMs = await timed(() => requireFound(hall, path, query, `dump-${count - 1}`));

      await writeAll();
      await setTimeout(AFTERMATH_MS);
      await hall.send("DELETE", `${path}/memory/dump-0`);
      return `written in ${ms.toFixed(0)} ms, found ${searchMs.toFixed(0)} ms later`;
    },
  };
}

const BURST: Load = {
  name: "50 writers and 50 long polls",
  async run({ hall, path }) {
    const writer = new Writer(3);
    const endsAt = performance.now() + BURST_MS;
    let posts = 0;

    const write = async (sender_handle: string): Promise<void> => {
      for (; performance.now() < endsAt; posts++) {
        await hall.send("POST", `${path}/messages`, { sender_handle, content: writer.sentence() });
      }
    };
    const poll = async (handle: string): Promise<void> => {
      for (let after = ""; performance.now() < endsAt;) {
        const route = `${path}/news?handle=waiting-${handle}&timeout_s=1${after}`;
        after = `&after=${(await hall.json<{ cursor: number }>("GET", route)).cursor}`;
      }
    };

    await Promise.all([...AGENTS.map(poll), ...AGENTS.map(write)]);
    return `${posts} posts`;
  },
};

const PLAN: Load = {
  name: "A plan of 10,000 tasks",
  async run({ hall, path }) {
    const writer = new Writer(4);
    const value = Array.from({ length: 10_000 }, () => `- [ ] ${writer.sentence()}`).join("\n");
    const items = [{ key: "plan/tasks", value, created_by: "planner" }];
    await hall.send("POST", `${path}/memory`, { items });

    const times: number[] = [];
    for (const handle of AGENTS.slice(0, 5)) {
      const workOnce = async (): Promise<void> => {
        const { id } = await hall.json<{ id: string }>("POST", `${path}/plan/tasks/next`, {
          handle,
        });
        await hall.send("POST", `${path}/plan/tasks/${id}/toggle`, { done: true }, handle);
      };
      times.push(await timed(workOnce));
      await hall.send("POST", `${path}/plan/tasks`, { text: writer.sentence() }, handle);
      await hall.send("GET", `${path}/plan`);
      await hall.send("GET", `${path}/agent-context?handle=${handle}`);
    }
    return `a claim and a tick in ${median(times).toFixed(0)} ms`;
  },
};

const SESSION: Load = {
  name: "A session of 32 seats and 32 issues",
  async run({ hall, path }) {
    const dice = new Dice(5);
    const seats = AGENTS.slice(0, LIMITS.seats);
    const names = Array.from({ length: LIMITS.issues }, (_, issue) => `issue-${issue}`);
    const options = Array.from({ length: 8 }, (_, option) => `option-${option}`);
    const byIssue = (pick: () => string[]): object =>
      Object.fromEntries(names.map((name) => [name, pick()]));

    await hall.send("POST", `${path}/sessions/spawn`, {
      issues: byIssue(() => options),
      expect: seats,
    });
    await inParallel(seats.length, seats.length, (seat) =>
      hall.send("POST", `${path}/sessions`, {
        agent_handle: seats[seat],
        preferences: { ranking: byIssue(() => dice.shuffle(options)) },
      }),
    );

    const awaitType = async (handle: string, type: string): Promise<void> => {
      const route = `${path}/negotiation/await?handle=${handle}&timeout_s=120`;
      const result = await hall.json<{ type: string }>("GET", route);
      if (result.type !== type) throw new Error(`${handle} got ${result.type}, not ${type}.`);
    };
    const sit = async (handle: string): Promise<void> => {
      for (const action of ["reject", "reject", "accept"]) {
        await awaitType(handle, "tick");
        await hall.send("POST", `${path}/negotiation/reply`, { handle, action });
      }
      await awaitType(handle, "consensus");
    };
    return `three rounds in ${(await timed(() => Promise.all(seats.map(sit)))).toFixed(0)} ms`;
  },
};

const GRAPH: Load = {
  name: "The graph of 5,000 notes, after a message",
  async prepare({ hall, dataDir, room }) {
    placeRoom(dataDir, room, writeNotes(5000, 1));
    await awaitQuiet(hall, room);
  },
  async run({ hall, path }) {
    const writer = new Writer(6);
    const read = (): Promise<number> => timed(() => hall.send("GET", `${path}/graph?limit=200`));
    const [unchanged, changed]: [number[], number[]] = [[], []];

    for (let turn = 0; turn < 9; turn++) {
      unchanged.push(await read());
      await hall.send("POST", `${path}/messages`, {
        sender_handle: "a",
        content: writer.sentence(),
      });
      changed.push(await read());
    }
    const ratio = median(changed) / median(unchanged);
    return `read in ${median(changed).toFixed(0)} ms, ${ratio.toFixed(1)} × with no message`;
  },
};

export const LOADS: readonly Load[] = [
  largeNotes("A 1 MB log full of UUIDs", 1, logLines),
  largeNotes("Eight of them in one request", 8, logLines),
  largeNotes("500 KB of base64", 1, () => randomBytes(375_000).toString("base64")),
  largeNotes("1 MB of minified JSON", 1, minifiedJson),
  BURST,
  PLAN,
  SESSION,
  GRAPH,
];
