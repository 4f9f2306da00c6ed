import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parsePatch } from "diff";
import * as z from "zod";
import type { Workbench } from "./workbench";
import type { Task } from "./task";

const REPORT = "gold_conflict_report.json";

const reportSchema = z.object({
  all_results: z.array(
    z.object({
      repo: z.string(),
      task_id: z.int(),
      f1: z.int(),
      f2: z.int(),
      has_conflict: z.boolean().nullable(),
      patch1_apply_failed: z.boolean().nullable(),
      patch2_apply_failed: z.boolean().nullable(),
    }),
  ),
});

/**
 * The tasks of CooperBench's `dataset/` that are in the folder. Pairs whose patches the data set
 * itself could not apply are left out, since it scored them as clean without merging them.
 */
export function readCooperBench(bench: Workbench, given: string, repos = given): Task[] {
  const dataset = [given, path.join(given, "dataset")].find((dir) =>
    existsSync(path.join(dir, REPORT)),
  );
  if (!dataset) throw new Error(`${given} has no ${REPORT}. Name CooperBench's dataset folder.`);

  const results = reportSchema
    .parse(JSON.parse(readFileSync(path.join(dataset, REPORT), "utf8")))
    .all_results.filter(
      (one) => one.has_conflict !== null && !one.patch1_apply_failed && !one.patch2_apply_failed,
    )
    .map((one) => ({ ...one, name: `${one.repo}/task${one.task_id}` }));
  const names = [...new Set(results.map(({ name }) => name))].filter((name) =>
    existsSync(path.join(dataset, name)),
  );
  const clones = findClones(repos, 4);

  return names.map((name) => {
    const folder = path.join(dataset, name);
    const pairs = results
      .filter((one) => one.name === name)
      .map(({ f1, f2, has_conflict }) => ({
        features: [f1, f2] as const,
        conflicts: has_conflict === true,
      }));
    const patches = new Map(
      pairs
        .flatMap(({ features }) => features)
        .map((number) => [
          number,
          readFileSync(path.join(folder, `feature${number}`, "feature.patch"), "utf8"),
        ]),
    );

    const [, commit = ""] =
      /BASE_COMMIT="(\w+)"/.exec(readFileSync(path.join(folder, "setup.sh"), "utf8")) ?? [];
    const clone = clones.find((one) => bench.succeeds(one, "cat-file", "-e", `${commit}^{commit}`));
    const makeBase = (target: string): void => {
      if (!clone) return bench.init(target, rebuildFiles([...patches.values()]));
      bench.git(".", "clone", "--shared", "--no-checkout", path.resolve(clone), target);
      bench.git(target, "checkout", "-B", "main", commit);
      bench.git(target, "config", "mycelium.base", "main");
    };
    return {
      name,
      pairs,
      patches,
      makeBase,
      remark: clone ? undefined : "base rebuilt from patches",
    };
  });
}

function findClones(folder: string, depth: number): string[] {
  const has = (name: string): boolean => existsSync(path.join(folder, name));
  const own = has(".git") || (has("HEAD") && has("objects")) ? [path.resolve(folder)] : [];
  if (depth === 0 || has("objects")) return own;
  const inside = readdirSync(folder, { withFileTypes: true }).filter(
    (entry) => entry.isDirectory() && entry.name !== ".git",
  );
  return [...own, ...inside.flatMap(({ name }) => findClones(path.join(folder, name), depth - 1))];
}

/** Without a clone: the lines that the patches quote, each in its place, and filler between. */
function rebuildFiles(patches: readonly string[]): Record<string, string> {
  const files = new Map<string, string[]>();
  for (const { oldFileName = "", hunks } of patches.flatMap((patch) => parsePatch(patch))) {
    if (!oldFileName.startsWith("a/")) continue;
    const lines = files.get(oldFileName) ?? [];
    files.set(oldFileName, lines);

    for (const hunk of hunks) {
      let at = hunk.oldStart - 1;
      hunk.lines.forEach((line, index) => {
        if (/^[+\\]/.test(line)) return;
        lines[at++] = line.slice(1) + (hunk.lines[index + 1]?.startsWith("\\") ? "" : "\n");
      });
    }
  }
  return Object.fromEntries(
    [...files].map(([name, lines]) => [
      name.slice(2),
      Array.from(lines, (line, at) => line ?? `unknown line ${at}\n`).join(""),
    ]),
  );
}
