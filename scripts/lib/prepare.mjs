import { existsSync } from "node:fs";
import path from "node:path";
import { checkNode, install } from "./install.mjs";
import { ROOT } from "./run.mjs";

/**
 * Takes a fresh clone to a built one, and skips what is already done.
 * @param {{ pages?: boolean }} [options]
 */
export async function prepare({ pages = true } = {}) {
  checkNode();
  // An installed package comes built and without its source, and its folder may be read-only.
  if (!existsSync(path.join(ROOT, "lib"))) return;

  install();
  const { buildStale } = await import("./build-steps.mjs");
  await buildStale({ pages });
}
