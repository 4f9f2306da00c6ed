import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ROOT } from "./run.mjs";

/**
 * Every file at or under the given paths, relative to the project.
 * @param {...string} paths
 * @returns {string[]}
 */
export function filesIn(...paths) {
  return paths.flatMap((name) => {
    const stats = statSync(path.join(ROOT, name), { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return stats ? [name] : [];
    return filesIn(...readdirSync(path.join(ROOT, name)).map((entry) => `${name}/${entry}`));
  });
}

/**
 * Runs `make` unless the stamp in its output folder says that it last ran on these same inputs.
 * @param {string} stamp
 * @param {string[]} inputs
 * @param {() => unknown} make
 */
export async function whenStale(stamp, inputs, make) {
  const hash = createHash("sha256");
  for (const file of inputs.toSorted())
    hash.update(file).update(readFileSync(path.join(ROOT, file)));
  const digest = hash.digest("hex");

  const stampFile = path.join(ROOT, stamp);
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === digest) return;
  rmSync(stampFile, { force: true });
  await make();
  writeFileSync(stampFile, digest);
}
