import { setTimeout as sleep } from "node:timers/promises";
import { peekInbox } from "@/lib/modules/inbox/contract";
import { type Client, createClient } from "@/lib/transports/client/client";
import { onWorkbench, type Workbench } from "../conflicts/workbench";
import { median, timed } from "../speed/timing";

const FILES = 5000;
const WORKTREES = Array.from({ length: 8 }, (_, index) => `tree${index}`);
const RUNS = 11;
/** Long enough for a background forecast to end, so that it does not slow the next sample. */
const SETTLE_MS = 600;

type Row = Record<string, number | string>;

const fileOf = (number: number): string => `src/part${number % 100}/file${number}.js`;

function source(edits: Readonly<Record<number, string>> = {}): string {
  const functions = Array.from(
    { length: 10 },
    (_, at) => `function step${at}(input) {\n  return ${edits[at] ?? "input"};\n}\n`,
  );
  return functions.join("\n");
}

/** Each worktree has a commit and uncommitted work of its own. */
async function prepare(bench: Workbench): Promise<void> {
  const [main = "", ...linked] = WORKTREES;
  bench.init(
    main,
    Object.fromEntries(
      Array.from({ length: FILES }, (_, number) => [fileOf(number), `// ${number}\n${source()}`]),
    ),
  );
  linked.forEach((worktree, index) => {
    bench.git(main, "worktree", "add", "-b", worktree, bench.at(worktree));
    edit(bench, worktree, 100 + index, { 0: "committed" });
    bench.commit(worktree);
    edit(bench, worktree, 200 + index, { 0: "uncommitted" });
  });

  // Git reads a file again until its index is a second newer than it.
  await sleep(1100);
  statusOfAll(bench);
}

function edit(
  bench: Workbench,
  worktree: string,
  number: number,
  edits: Record<number, string>,
): void {
  bench.write(worktree, { [fileOf(number)]: `// ${number}\n${source(edits)}` });
}

function statusOfAll(bench: Workbench): void {
  for (const worktree of WORKTREES) bench.git(worktree, "status");
}

function startNode(bench: Workbench): void {
  bench.run(".", process.execPath, ["-e", ""]);
}

function toRow(times: number[], baselines: number[], target: number | string): Row {
  const [ms, baseline] = [median(times), median(baselines)];
  return {
    ms: Math.round(ms),
    "baseline ms": Math.round(baseline),
    ratio: Number((ms / baseline).toFixed(2)),
    target,
  };
}

/** Against `git status` in every worktree plus `node -e ""`, in turns. The first run warms up. */
async function timeForecast(
  bench: Workbench,
  change: (run: number) => void,
  target: number | string,
): Promise<Row> {
  const [times, baselines]: [number[], number[]] = [[], []];
  for (let run = 0; run <= RUNS; run++) {
    change(run);
    times.push(await timed(() => bench.mycelium("tree1", ["forecast", "--json"])));
    baselines.push((await timed(() => statusOfAll(bench))) + (await timed(() => startNode(bench))));
  }
  return toRow(times.slice(1), baselines.slice(1), target);
}

function hook(bench: Workbench, worktree: string, agent: string, number: number): void {
  const event = {
    hook_event_name: "PostToolUse",
    session_id: agent,
    cwd: bench.at(worktree),
    tool_name: "Edit",
    tool_input: { file_path: bench.at(worktree, fileOf(number)) },
  };
  bench.mycelium(worktree, ["hook", "-H", agent], JSON.stringify(event));
}

/** Two new agents change one line. The clock runs from the second edit until both have the news. */
async function timeHook(bench: Workbench, hall: Client): Promise<Record<string, Row>> {
  const [plain, hooks, baselines, delays]: [number[], number[], number[], number[]] = [
    [],
    [],
    [],
    [],
  ];
  for (let run = 0; run < RUNS; run++) {
    const [first, second, number] = [`first-${run}`, `second-${run}`, 300 + run];
    edit(bench, "tree2", number, { 0: "one" });
    hook(bench, "tree2", first, number);
    await sleep(SETTLE_MS);
    baselines.push(await timed(() => startNode(bench)));
    plain.push(await timed(() => hook(bench, "tree2", first, number)));
    await sleep(SETTLE_MS);

    edit(bench, "tree3", number, { 0: "other" });
    const startedAt = performance.now();
    hooks.push(await timed(() => hook(bench, "tree3", second, number)));
    for (const handle of [first, second]) {
      const { items } = await hall.call(peekInbox, { handle, needs: true, timeout_s: 10 });
      if (!items.some(({ kind }) => kind === "conflict"))
        throw new Error(`${handle} was not told.`);
    }
    delays.push(performance.now() - startedAt);
    for (const worktree of ["tree2", "tree3"]) edit(bench, worktree, number, {});
  }
  return {
    'The hook, against node -e ""': toRow(plain, baselines, 2.5),
    "A new agent's first hook, with a collision": toRow(hooks, baselines, 2.5),
    "Both agents told, at the slowest": { ms: Math.round(Math.max(...delays)), target: "3000 ms" },
  };
}

async function measure(bench: Workbench, hall: Client): Promise<Record<string, Row>> {
  await prepare(bench);
  const editMany = (count: number) => (run: number) => {
    for (let number = 0; number < count; number++)
      edit(bench, "tree1", number === 0 ? 0 : 1000 + number, { 1: `run${run}` });
  };
  const share = (worktrees: string[], at: (index: number) => number): void =>
    worktrees.forEach((worktree, index) => edit(bench, worktree, 0, { [at(index)]: worktree }));

  const rows = await timeHook(bench, hall);
  rows["Forecast, nothing changed"] = await timeForecast(bench, () => {}, "");
  rows["One edit, to a file of its own"] = await timeForecast(bench, editMany(1), 2);
  share(["tree2"], () => 1);
  rows["One edit, in conflict with one worktree"] = await timeForecast(bench, editMany(1), 2);
  share(
    WORKTREES.filter((worktree) => worktree !== "tree1"),
    (index) => index + 1,
  );
  rows["One edit, to a file that all eight change"] = await timeForecast(bench, editMany(1), 2);
  rows["The same, with 500 files edited"] = await timeForecast(bench, editMany(500), "");
  return rows;
}

await onWorkbench(async (bench) => {
  console.log(
    `${WORKTREES.length} worktrees of ${FILES} files; medians of ${RUNS}, with the Hall running.`,
  );
  console.log(`A forecast's baseline is git status in each worktree, plus node -e "".`);
  console.table(await measure(bench, createClient({ baseUrl: bench.hallUrl })));
});
