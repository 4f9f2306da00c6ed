import { existsSync, readFileSync, rmSync } from "node:fs";
import type { Profiler } from "node:inspector";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import type { LaunchedServer } from "@/scripts/lib/launch-server.mjs";
import { ROOT } from "@/scripts/lib/run.mjs";
import type { Connection } from "./connection";
import type { Plan, Sampler } from "./timing";

interface Subject {
  readonly server: LaunchedServer;
  readonly hall: Connection;
}

/** In microseconds on the machine's monotonic clock, by which V8 dates its samples too. */
interface Span {
  readonly start: number;
  readonly end: number;
}

const FILE = path.join(ROOT, ".build", "bench", "server.cpuprofile");
const CALLS = 400;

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

/**
 * Where the server's main thread spends one call, in milliseconds. Only what `work` times is
 * counted, which must be the last thing that it does.
 */
export async function profile(subject: Subject, work: Sampler, plan: Plan): Promise<string> {
  const { blocks, batch = 1 } = plan;
  // Past the turns that were measured, so that a new key is new.
  const firstTurn = (blocks + 1) * plan.turns;
  const turns = Math.max(blocks, Math.ceil(CALLS / batch));
  const spans: Span[] = [];

  await signal(subject);
  for (let turn = 0; turn < turns; turn++) {
    const longest = Math.max(...[await work(firstTurn + turn)].flat());
    const end = Number(process.hrtime.bigint() / 1000n);
    spans.push({ start: end - longest * 1000, end });
  }
  await signal(subject);

  return [...timeByOwner(JSON.parse(readFileSync(FILE, "utf8")), spans)]
    .sort(([, a], [, b]) => b - a)
    .map(([owner, time]) => `${owner} ${(time / 1000 / turns / batch).toFixed(1)}`)
    .join(", ");
}

async function signal({ server, hall }: Subject): Promise<void> {
  rmSync(FILE, { force: true });
  process.kill(server.pid as number, "SIGUSR2");
  while (!existsSync(FILE)) await setTimeout(5);
  // The server answers only once it has finished writing.
  await hall.send("GET", "/api/rooms");
}

function timeByOwner(
  { nodes, samples = [], timeDeltas = [], startTime }: Profiler.Profile,
  spans: readonly Span[],
): Map<string, number> {
  const owners = findOwners(nodes);
  const times = new Map<string, number>();
  let at = startTime;
  for (const [index, delta] of timeDeltas.entries()) {
    at += delta;
    const owner = owners.get(samples[index] ?? -1);
    if (owner && spans.some(({ start, end }) => start <= at && at <= end)) {
      times.set(owner, (times.get(owner) ?? 0) + delta);
    }
  }
  return times;
}

function findOwners(nodes: readonly Profiler.ProfileNode[]): Map<number, string> {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const owners = new Map<number, string>();
  const visit = (node: Profiler.ProfileNode | undefined, outer: string): void => {
    if (!node) return;
    const frame = `${node.callFrame.functionName} ${node.callFrame.url}`;
    const owner = OWNERS.find(([, pattern]) => pattern.test(frame))?.[0] ?? outer;
    owners.set(node.id, owner);
    for (const id of node.children ?? []) visit(byId.get(id), owner);
  };
  visit(nodes[0], "Node");
  return owners;
}
