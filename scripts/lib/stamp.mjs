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
 * `make` may resolve to further files that it read, which count as inputs from then on.
 * @param {string} stamp
 * @param {string[]} inputs
 * @param {() => Promise<string[] | void> | void} make
 */
export async function whenStale(stamp, inputs, make) {
  const stampFile = path.join(ROOT, stamp);
  const [digest, ...alsoRead] = existsSync(stampFile)
    ? readFileSync(stampFile, "utf8").split("\n")
    : [];
  const before = digestOf(inputs);
  if (digest === before + digestOf(alsoRead)) return;

  rmSync(stampFile, { force: true });
  const read = (await make()) ?? [];
  writeFileSync(stampFile, [before + digestOf(read), ...read].join("\n"));
}

/** @param {string[]} files */
function digestOf(files) {
  const hash = createHash("sha256");
  for (const file of files.toSorted()) {
    const absolute = path.join(ROOT, file);
    if (existsSync(absolute)) hash.update(file).update(readFileSync(absolute));
  }
  return hash.digest("hex");
}
