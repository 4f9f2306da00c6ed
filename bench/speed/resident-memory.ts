import { execFileSync } from "node:child_process";
import { workAsATeam } from "./calls";
import type { Measure, Stage } from "./stage";
import { median } from "./timing";

const REQUESTS = 100_000;
const SAMPLES = 20;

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
  growth: 1.5,
  unit: "MB",
  async take(stage) {
    const samples: number[] = [];
    while (samples.length < SAMPLES) {
      await workAsATeam(stage, REQUESTS / SAMPLES);
      samples.push(residentMegabytes(stage));
    }
    return {
      value: median(samples.slice(0.75 * SAMPLES)),
      baseline: median(samples.slice(0.25 * SAMPLES, 0.5 * SAMPLES)),
      remark: `at most ${Math.max(...samples).toFixed(0)} MB`,
    };
  },
};
