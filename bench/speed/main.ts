import path from "node:path";
import { parseArgs } from "node:util";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { prepare } from "@/scripts/lib/prepare.mjs";
import { ROOT } from "@/scripts/lib/run.mjs";
import { buildBaselines, EMPTY_ROUTE, startBareServer } from "./baselines";
import { READS, workAsATeam, WRITES } from "./calls";
import { FAN_OUT } from "./fan-out";
import { awaitQuiet } from "./fill-room";
import { INDEXING, READS_WHILE_INDEXING } from "./indexing";
import { NEXT_TICK } from "./next-tick";
import { COMMANDS, RESTART } from "./processes";
import { RESIDENT_MEMORY } from "./resident-memory";
import { type Measure, Stage } from "./stage";
import { type Figure, type Sampler, timed } from "./timing";

const MEASURES: readonly Measure[] = [
  ...READS,
  ...COMMANDS,
  ...WRITES,
  FAN_OUT,
  NEXT_TICK,
  INDEXING,
  READS_WHILE_INDEXING,
  RESTART,
  RESIDENT_MEMORY,
];

/** For the empty route and for the Hall alike. */
const WARM_UP_CALLS = 5000;
/** How many times as long as the release a call may take. */
const USUAL_LIMIT = 1.4;

/** Each measure's ratio at the usual size, once it has been taken. */
const usualRatios = new Map<Measure, number>();

function describeGrowth(measure: Measure, ratio: number, scale: number): string {
  const usual = usualRatios.get(measure);
  if (scale === 1 || !usual) return "";
  return `${(ratio / usual).toFixed(2)} × the usual, target ${measure.growth} ×`;
}

function describe(measure: Measure, figure: Figure, scale: number): string {
  const { name, baseline, unit = "ms" } = measure;
  const ratio = figure.value / figure.baseline;
  const amount = (value: number): string => `${value.toFixed(value < 100 ? 2 : 0)} ${unit}`;
  return [
    name.padEnd(40),
    amount(figure.value).padStart(10),
    `${ratio.toFixed(2).padStart(7)} ×`,
    `${baseline} (${amount(figure.baseline)})`.padEnd(30),
    describeGrowth(measure, ratio, scale),
    figure.remark,
  ].join(" ");
}

/** How long this checkout took against each other one. */
function describeAgainst(
  { limit = USUAL_LIMIT }: Measure,
  ours: Figure,
  others: readonly Figure[],
  dirs: readonly string[],
): string[] {
  return others.map(({ value }, at) => {
    const ratio = ours.value / value;
    const verdict = `target ${limit} ×${ratio > limit ? ", MISSED" : ""}`;
    return `  ${ratio.toFixed(2)} × ${dirs[at]} (${value.toFixed(2)}), ${verdict}`;
  });
}

async function measureAt(
  scale: number,
  measures: Measure[],
  emptyRoute: Sampler,
  { profile, against }: { profile: boolean; against: readonly string[] },
): Promise<void> {
  console.log(`\nAt ${scale === 1 ? "the usual size" : `${scale} times the usual size`}`);
  const stages: Stage[] = [];
  try {
    for (const appDir of [ROOT, ...against]) {
      stages.push(await Stage.build(path.resolve(appDir), scale, emptyRoute, profile));
    }
    for (const stage of stages) await workAsATeam(stage, WARM_UP_CALLS);
    // Last, because it cools while it idles, and a slow baseline would flatter the first measures.
    for (let call = 0; call < WARM_UP_CALLS; call++) await emptyRoute(call);

    for (const measure of measures) {
      for (const stage of stages) await awaitQuiet(stage.hall);
      const [figure, ...others] = await Promise.all(stages.map((stage) => measure.take(stage)));
      if (!figure) continue;
      if (scale === 1) usualRatios.set(measure, figure.value / figure.baseline);
      console.log(describe(measure, figure, scale));
      if (figure.profile) console.log(`  ms a call: ${figure.profile}`);
      for (const line of describeAgainst(measure, figure, others, against)) console.log(line);
    }
  } finally {
    await Promise.all(stages.map((stage) => stage.remove()));
  }
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      only: { type: "string", default: "" },
      scale: { type: "string", multiple: true },
      against: { type: "string", multiple: true, default: [] },
      profile: { type: "boolean", default: false },
    },
  });
  const wanted = new RegExp(values.only, "i");
  const measures = MEASURES.filter(({ name }) => wanted.test(name));
  if (measures.length === 0) throw new Error(`--only ${values.only} matches no measure's name.`);
  const scales = values.scale?.map(Number) ?? [1, 10];
  if (!scales.every((scale) => Number.isInteger(scale) && scale > 0)) {
    throw new Error("--scale takes a whole number: how many times the usual size.");
  }

  await prepare();
  await buildBaselines();
  const bare = await startBareServer();
  const emptyRoute = (): Promise<number> => timed(() => bare.connection.send("GET", EMPTY_ROUTE));
  try {
    for (const scale of scales) {
      const atScale = measures.filter(({ growth }) => scale === 1 || growth !== undefined);
      if (atScale.length > 0) await measureAt(scale, atScale, emptyRoute, values);
    }
  } finally {
    await bare.stop();
  }
}

await main().catch((error) => {
  console.error(errorMessage(error));
  process.exitCode = 1;
});
