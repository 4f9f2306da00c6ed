import { execFileSync } from "node:child_process";
import * as calls from "./calls";
import type { Measure, Stage } from "./stage";
import { inParallel, median } from "./timing";

const REQUESTS = 100_000;
const SAMPLES = 20;

/** A hundred requests in the proportions of a working team. */
const MIX = (
  [
    [calls.readMemory, 54],
    [calls.listMemories, 10],
    [calls.listMessages, 10],
    [calls.readLedger, 5],
    [calls.readPresence, 5],
    [calls.readBriefing, 5],
    [calls.search, 5],
    [calls.postMessage, 5],
    [calls.reviseMemory, 1],
  ] as const
).flatMap(([call, share]) => Array<calls.Call>(share).fill(call));

/** The server and its child, the model. */
function residentMegabytes({ server }: Stage): number {
  const table = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" });
  const rows = table.split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  const own = rows.filter(([pid, parent]) => pid === server.pid || parent === server.pid);
  return own.reduce((sum, [, , kilobytes = 0]) => sum + kilobytes, 0) / 1024;
}

/** The last quarter of the run against the second, by when the heap has grown to its working size. */
export const RESIDENT_MEMORY: Measure = {
  name: `Resident memory over ${REQUESTS.toLocaleString("en")} requests`,
  baseline: "earlier in the run",
  target: 1.05,
  growth: 1.33,
  unit: "MB",
  async take(stage) {
    const samples: number[] = [];
    while (samples.length < SAMPLES) {
      await inParallel(REQUESTS / SAMPLES, 4, async (turn) =>
        MIX[(turn * 37) % MIX.length]?.(stage, turn),
      );
      samples.push(residentMegabytes(stage));
    }
    return {
      value: median(samples.slice(0.75 * SAMPLES)),
      baseline: median(samples.slice(0.25 * SAMPLES, 0.5 * SAMPLES)),
    };
  },
};
