import { install } from "./install.mjs";

/**
 * Takes a fresh clone to a built one, and skips what is already done.
 * @param {{ pages?: boolean }} [options]
 */
export async function prepare({ pages = true } = {}) {
  install();
  const { buildStale } = await import("./build-steps.mjs");
  await buildStale({ pages });
}
