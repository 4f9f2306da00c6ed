import { defineConfig } from "vitest/config";
import { SlowestFiles } from "./lib/testing/slowest-files.ts";
import { QUICK_START } from "./scripts/lib/launch-server.mjs";

function project(name: string, include: string[]) {
  return {
    resolve: { alias: { "@": import.meta.dirname } },
    test: {
      name,
      include,
      // Files in one worker share its loaded modules. Each has its own Hall, so nothing else is shared.
      isolate: false,
      execArgv: QUICK_START,
      env: { CHECK_READ_CACHE: "1", TEST_QUICK_START: "1" },
      testTimeout: 180_000,
      hookTimeout: 180_000,
      expect: { poll: { timeout: 30_000 } },
    },
  };
}

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    maxWorkers: 2,
    reporters: ["default", new SlowestFiles()],
    globalSetup: "lib/testing/global-setup.ts",
    projects: [
      project("unit", ["{lib,components,bench}/**/*.test.{ts,tsx}"]),
      project("api", ["e2e/api/**/*.test.ts"]),
      project("cluster", ["e2e/cluster/**/*.test.ts"]),
      project("clients", process.env.CLIENTS_SCRATCH ? ["e2e/clients/**/*.test.ts"] : []),
    ],
  },
});
