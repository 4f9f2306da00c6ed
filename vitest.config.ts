import { defineConfig } from "vitest/config";

function project(name: string, include: string[]) {
  return {
    resolve: { alias: { "@": import.meta.dirname } },
    test: {
      name,
      include,
      testTimeout: 90_000,
      hookTimeout: 180_000,
      expect: { poll: { timeout: 30_000 } },
    },
  };
}

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    maxWorkers: 2,
    globalSetup: "lib/testing/global-setup.ts",
    projects: [
      project("unit", ["{lib,components,bench}/**/*.test.{ts,tsx}"]),
      project("api", ["e2e/api/**/*.test.ts"]),
      project("cluster", ["e2e/cluster/**/*.test.ts"]),
    ],
  },
});
