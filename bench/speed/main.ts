import { parseArgs } from "node:util";
import { errorMessage } from "@/lib/errors/system-error";
import { prepare } from "@/scripts/lib/prepare.mjs";
import { buildBaselines, EMPTY_ROUTE, startBareServer } from "./baselines";
import { READS, WRITES } from "./calls";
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

const WARM_UP_CALLS = 5000;

function describe({ name, baseline, target, unit = "ms" }: Measure, figure: Figure): string {
  const amount = (value: number): string => `${value.toFixed(value < 100 ? 2 : 0)} ${unit}`;
  return [
    name.padEnd(40),
    amount(figure.value).padStart(10),
    `${(figure.value / figure.baseline).toFixed(2).padStart(7)} ×`,
    `${baseline} (${amount(figure.baseline)})`.padEnd(30),
    `target ${target} ×`,
  ].join(" ");
}

async function measureAt(scale: number, measures: Measure[], emptyRoute: Sampler): Promise<void> {
  console.log(`\nAt ${scale === 1 ? "the usual size" : `${scale} times the usual size`}`);
  const stage = await Stage.build(scale, emptyRoute);
  try {
    for (const measure of measures) {
      await awaitQuiet(stage.hall);
      console.log(describe(measure, await measure.take(stage)));
    }
  } finally {
    await stage.remove();
  }
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { only: { type: "string", default: "" }, scale: { type: "string", multiple: true } },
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
    for (let call = 0; call < WARM_UP_CALLS; call++) await emptyRoute();
    for (const scale of scales) {
      const atScale = measures.filter(({ growth }) => scale === 1 || growth !== undefined);
      if (atScale.length > 0) await measureAt(scale, atScale, emptyRoute);
    }
  } finally {
    await bare.stop();
  }
}

await main().catch((error) => {
  console.error(errorMessage(error));
  process.exitCode = 1;
});
