import { setTimeout } from "node:timers/promises";
import { modelDirIn } from "@/lib/modules/embeddings";
import { loadSettings } from "@/lib/platform/config/load-settings";
import { resolvePaths } from "@/lib/platform/config/paths";
import { neutralEnv } from "@/scripts/lib/launch-server.mjs";
import { ROOT } from "@/scripts/lib/run.mjs";
import { percentile } from "../search/metrics";
import { timeBareModel } from "./baselines";
import * as calls from "./calls";
import { awaitIndex, declareAgents, placeRoom, writeNotes } from "./fill-room";
import type { Measure, Stage } from "./stage";
import { type Figure, inTurn, median, timed } from "./timing";

const LARGE_FOLDER = 5000;
const READ_EVERY_MS = 10;
const QUIET_ROUNDS = 100;

const READS = [
  calls.readMemory,
  calls.listMemories,
  calls.listMessages,
  calls.readLedger,
  calls.readBriefing,
  calls.readPresence,
  calls.search,
];

/** From the folder's appearing until its last note can be found by meaning. */
export const INDEXING: Measure = {
  name: "Index a folder, per note",
  baseline: "bare model",
  growth: 1.5,
  take: (stage) => inTurn(() => indexFolder(stage)),
};

async function indexFolder({ hall, dataDir, noteCount }: Stage): Promise<Figure> {
  const env = { ...neutralEnv(), MYCELIUM_DATA_DIR: dataDir };
  const modelDir = modelDirIn(resolvePaths(ROOT, env, loadSettings(env)).models);
  const notes = writeNotes(noteCount, 4);

  const before = await timeBareModel(modelDir, notes);
  placeRoom(dataDir, "indexed", notes);
  const value = await timed(() => awaitIndex(hall, "indexed"));
  await hall.send("DELETE", "/api/rooms/indexed");
  const after = await timeBareModel(modelDir, notes);
  return { value: value / noteCount, baseline: (before + after) / 2 / noteCount };
}

/** The times of each kind of read, spaced as a busy team's would be, until `isOver`. */
async function readUntil(stage: Stage, isOver: (round: number) => boolean): Promise<number[][]> {
  const times = READS.map((): number[] => []);
  for (let round = 0; !isOver(round); round++) {
    for (const [kind, read] of READS.entries()) {
      await setTimeout(READ_EVERY_MS);
      times[kind]?.push(await timed(() => read(stage, round)));
    }
  }
  return times;
}

/** Each kind's p95 against its own quiet median, for the kind that suffers most. */
export const READS_WHILE_INDEXING: Measure = {
  name: "The worst read while indexing, p95",
  baseline: "its quiet median",
  take: (stage) => inTurn(() => readWhileIndexing(stage)),
};

async function readWhileIndexing(stage: Stage): Promise<Figure> {
  await declareAgents(stage.hall);
  const quiet = await readUntil(stage, (round) => round === QUIET_ROUNDS);

  let isIndexed = false;
  placeRoom(stage.dataDir, "large", writeNotes(LARGE_FOLDER, 5));
  const [busy] = await Promise.all([
    readUntil(stage, () => isIndexed),
    awaitIndex(stage.hall, "large").finally(() => (isIndexed = true)),
  ]);
  await stage.hall.send("DELETE", "/api/rooms/large");

  const ratio = ({ value, baseline }: Figure): number => value / baseline;
  return busy
    .map((times, kind) => ({
      value: percentile(times, 0.95),
      baseline: median(quiet[kind] ?? []),
    }))
    .reduce((worst, figure) => (ratio(figure) > ratio(worst) ? figure : worst));
}
