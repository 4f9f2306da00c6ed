import { rmSync, utimesSync } from "node:fs";
import { parseArgs } from "node:util";
import { errorMessage } from "@/lib/platform/errors/system-error";
import type { ForecastView } from "@/lib/transports/cli/git/run-forecast";
import { generateTasks } from "./generate-tasks";
import { readCooperBench } from "./read-cooperbench";
import type { Task } from "./task";
import { onWorkbench, type Workbench } from "./workbench";

const A_MONTH_AGO = new Date(Date.now() - 30 * 86_400_000);

/** The states that the features pass through, one after the other. No hook reports any of them. */
const STAGES: Record<string, (bench: Workbench, worktree: string, feature: number) => unknown> = {
  uncommitted: () => {},
  "a month old": (bench, worktree) => {
    const files = bench.git(worktree, "ls-files", "-z", "--modified", "--others").split("\0");
    const deleted = bench.git(worktree, "ls-files", "-z", "--deleted").split("\0");
    for (const file of files.filter((name) => !deleted.includes(name))) {
      utimesSync(bench.at(worktree, file), A_MONTH_AGO, A_MONTH_AGO);
    }
  },
  mixed: (bench, worktree, feature) =>
    feature % 2 ? bench.commit(worktree) : bench.git(worktree, "add", "-A"),
  committed: (bench, worktree) => bench.commit(worktree),
};

interface Score {
  pairs: number;
  conflicts: number;
  missed: number;
  false: number;
  /** What a rule on file names would have raised wrongly. */
  "false by file names": number;
}

/** A pair counts as missed, or as false, if the forecast had it wrong at any stage. */
function replay(bench: Workbench, task: Task): Score {
  task.makeBase("task/main");
  const worktrees = [...task.patches].map(([feature, patch]) => {
    const worktree = `task/feature${feature}`;
    bench.git(
      "task/main",
      "worktree",
      "add",
      "-b",
      `feature${feature}`,
      bench.at(worktree),
      "main",
    );
    bench.write("task", { patch });
    const apply = ["apply", "--ignore-whitespace", bench.at("task/patch")];
    if (!bench.succeeds(worktree, ...apply)) bench.git(worktree, ...apply, "--3way");
    return { feature, worktree };
  });

  const forecasts = Object.values(STAGES).map((advance) => {
    for (const { feature, worktree } of worktrees) advance(bench, worktree, feature);
    return JSON.parse(bench.mycelium("task/main", ["forecast", "--json"])) as ForecastView;
  });

  const verdicts = task.pairs.map(({ features, conflicts }) => {
    const names = features.map((feature) => `feature${feature}`);
    const said = forecasts.map((forecast) =>
      forecast.conflicts.some(({ branches }) => names.every((name) => branches.includes(name))),
    );
    const [a = [], b = []] = names.map(
      (name) => forecasts[0]?.worktrees.find(({ branch }) => branch === name)?.files,
    );
    return {
      conflicts,
      isWrong: said.includes(!conflicts),
      sharesFile: a.some((file) => b.includes(file)),
    };
  });
  const count = (test: (verdict: (typeof verdicts)[number]) => boolean): number =>
    verdicts.filter(test).length;
  return {
    pairs: verdicts.length,
    conflicts: count(({ conflicts }) => conflicts),
    missed: count(({ conflicts, isWrong }) => conflicts && isWrong),
    false: count(({ conflicts, isWrong }) => !conflicts && isWrong),
    "false by file names": count(({ conflicts, sharesFile }) => !conflicts && sharesFile),
  };
}

function report(bench: Workbench, tasks: readonly Task[]): void {
  const scores: Record<string, Score> = {};
  for (const task of tasks) {
    try {
      scores[task.remark ? `${task.name} (${task.remark})` : task.name] = replay(bench, task);
    } catch (error) {
      console.error(`${task.name} could not be replayed. ${errorMessage(error)}`);
      process.exitCode = 1;
    }
    rmSync(bench.at("task"), { recursive: true, force: true });
  }

  const total: Score = { pairs: 0, conflicts: 0, missed: 0, false: 0, "false by file names": 0 };
  for (const score of Object.values(scores)) {
    for (const key of Object.keys(total) as (keyof Score)[]) total[key] += score[key];
  }
  console.log(`Each pair is forecast at every stage: ${Object.keys(STAGES).join(", ")}.`);
  console.table({ ...scores, total });
  if (total.pairs === 0 || total.missed + total.false > 0) process.exitCode = 1;
}

const { values } = parseArgs({ options: { data: { type: "string" }, repos: { type: "string" } } });

await onWorkbench((bench) =>
  report(
    bench,
    values.data ? readCooperBench(bench, values.data, values.repos) : generateTasks(bench),
  ),
);
