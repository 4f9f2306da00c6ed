import path from "node:path";
import type { Reporter, TestModule } from "vitest/node";

const SHOWN = 10;

/** Ends a run of many files with the slowest, their hooks and imports included. */
export class SlowestFiles implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]) {
    if (modules.length <= SHOWN) return;
    const timed = modules.map((module) => {
      const { collectDuration, duration } = module.diagnostic();
      return { file: path.relative(".", module.moduleId), ms: collectDuration + duration };
    });
    const lines = timed
      .sort((a, b) => b.ms - a.ms)
      .slice(0, SHOWN)
      .map(({ file, ms }) => `${(ms / 1000).toFixed(1).padStart(7)} s  ${file}`);
    console.log(["The slowest files:", ...lines].join("\n"));
  }
}
