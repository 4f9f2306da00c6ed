import { defineConfig } from "vitest/config";

const shared = { testTimeout: 60_000, hookTimeout: 120_000 };

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: { ...shared, name: "unit", include: ["{lib,components,bench}/**/*.test.{ts,tsx}"] },
      },
      { extends: true, test: { ...shared, name: "api", include: ["e2e/api/**/*.test.ts"] } },
    ],
  },
});
