import { existsSync, readFileSync, rmSync } from "node:fs";
import type { Profiler } from "node:inspector";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { ROOT } from "@/scripts/lib/run.mjs";
import type { Call } from "./calls";
import type { Stage } from "./stage";
import { timed } from "./timing";

const FILE = path.join(ROOT, ".build", "bench", "server.cpuprofile");
const CALLS = 400;
/** Past the turns that the measures themselves take, so that a new key is new. */
const FIRST_TURN = 10_000;

export const PROFILING_ENV = {
  NODE_OPTIONS: `--import=${new URL("sampler.mjs", import.meta.url).href}`,
  PROFILE_FILE: FILE,
};

/** A sample belongs to the innermost frame that one of these matches. */
const OWNERS: readonly [owner: string, frame: RegExp][] = [
  ["waiting", /^\(idle\)/],
  ["garbage collection", /^\(garbage/],
  ["Prisma", /@prisma|prisma-adapter/],
  ["the database", /wasm:|pglite|pg-protocol/],
  ["Next", /\/\.?next\//],
  ["the Hall", /\/\.build\/|node_modules/],
];

/** Where the server's main thread spends one call, in milliseconds. */
export async function profile(stage: Stage, call: Call): Promise<string> {
  await signal(stage);
  const total = await timed(async () => {
    for (let turn = 0; turn < CALLS; turn++) await call(stage, FIRST_TURN + turn);
  });
  await signal(stage);

  const counts = countSamples(JSON.parse(readFileSync(FILE, "utf8")));
  const all = [...counts.values()].reduce((sum, count) => sum + count, 0);
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([owner, count]) => `${owner} ${(((count / all) * total) / CALLS).toFixed(1)}`)
    .join(", ");
}

async function signal({ server, hall }: Stage): Promise<void> {
  rmSync(FILE, { force: true });
  process.kill(server.pid as number, "SIGUSR2");
  while (!existsSync(FILE)) await setTimeout(5);
  // The server answers only once it has finished writing.
  await hall.send("GET", "/api/rooms");
}

function countSamples({ nodes }: Profiler.Profile): Map<string, number> {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const counts = new Map<string, number>();
  const visit = (node: Profiler.ProfileNode | undefined, outer: string): void => {
    if (!node || node.callFrame.url === "node:inspector") return;
    const frame = `${node.callFrame.functionName} ${node.callFrame.url}`;
    const owner = OWNERS.find(([, pattern]) => pattern.test(frame))?.[0] ?? outer;
    counts.set(owner, (counts.get(owner) ?? 0) + (node.hitCount ?? 0));
    for (const id of node.children ?? []) visit(byId.get(id), owner);
  };
  visit(nodes[0], "Node");
  return counts;
}
