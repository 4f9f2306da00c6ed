import { createTwoFilesPatch } from "diff";
import { Dice } from "../mediator/dice";
import type { Task } from "./task";
import type { Workbench } from "./workbench";

const TASKS = 4;
const FEATURES = 7;
const FUNCTIONS = 6;
const FILE = "src/module.js";

/** Every feature changes the same file. Whether two conflict is settled by really merging them. */
export function generateTasks(bench: Workbench): Task[] {
  const base = Array.from({ length: FUNCTIONS }, (_, at) => [
    `function step${at}(input) {`,
    ...[1, 2, 3].map((line) => `  input = stage(input, ${at}, ${line});`),
    "}",
    "",
  ]).flat();

  return Array.from({ length: TASKS }, (_, seed) => {
    const random = new Dice(seed);
    const versions = Array.from({ length: FEATURES }, (_, feature) => {
      const added = Array.from(
        { length: random.between(0, 2) },
        (_, line) => `  feature${feature}(${line});`,
      );
      const removed = random.between(added.length === 0 ? 1 : 0, 2);
      return base
        .toSpliced(6 * random.between(0, FUNCTIONS - 1) + random.between(1, 2), removed, ...added)
        .join("\n");
    });

    const makeBase = (folder: string): void => bench.init(folder, { [FILE]: base.join("\n") });
    const patchOf = (version: string): string =>
      createTwoFilesPatch(`a/${FILE}`, `b/${FILE}`, base.join("\n"), version);
    const patches = new Map(versions.map((version, feature) => [feature, patchOf(version)]));
    return {
      name: `generated-${seed}`,
      makeBase,
      patches,
      pairs: mergeEveryPair(bench, `truth-${seed}`, makeBase, versions),
    };
  });
}

function mergeEveryPair(
  bench: Workbench,
  folder: string,
  makeBase: Task["makeBase"],
  versions: readonly string[],
): Task["pairs"] {
  makeBase(folder);
  const commits = versions.map((version) => {
    bench.git(folder, "checkout", "--detach", "main");
    bench.write(folder, { [FILE]: version });
    return bench.commit(folder);
  });

  return commits.flatMap((one, a) =>
    commits.slice(a + 1).map((other, offset) => {
      bench.git(folder, "reset", "--hard", one);
      return {
        features: [a, a + 1 + offset] as const,
        conflicts: !bench.succeeds(folder, "merge", "--no-edit", other),
      };
    }),
  );
}
