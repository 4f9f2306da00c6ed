import path from "node:path";
import { parseArgs } from "node:util";
import * as z from "zod";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { parseInput } from "@/lib/platform/operations/parse-input";
import { makeDataFolder, MODEL_DIR, POSTGRES_URL } from "@/lib/testing/data-folder";
import { findPostgres, OwnPostgres } from "@/lib/testing/own-postgres";
import { type Fault, FAULT_KINDS } from "./inspect";
import { LoopDisk } from "./loop-disk";
import { type Place, Trial } from "./trial";

const REPORT_EVERY = 10;

const optionsSchema = z.object({
  kills: z.coerce.number().int().min(1).default(100),
  cuts: z.coerce.number().int().min(1).default(30),
  fsync: z.stringbool().default(true),
  seed: z.coerce.number().int().default(1),
  only: z.enum(["embedded", "postgres", "power"]).optional(),
  postgres: z.url({ protocol: /^postgres(ql)?$/ }).optional(),
});

type Options = z.infer<typeof optionsSchema>;

/** Resolves to whether it found no fault. */
async function play(
  place: Place,
  blow: string,
  rounds: number,
  options: Options,
): Promise<boolean> {
  const env = { ...place.env, MYCELIUM_DATABASE_FSYNC: String(options.fsync) };
  const trial = await Trial.start({ ...place, env }, options.seed);
  const faults: Fault[] = [];
  try {
    for (let round = 1; round <= rounds; round++) {
      for (const fault of await trial.playRound()) {
        console.log(`  After ${blow} ${round}, among ${fault.kind}: ${fault.detail}`);
        faults.push(fault);
      }
      if (round % REPORT_EVERY === 0) console.log(`  ${round} ${blow}s, ${faults.length} faults`);
    }
  } finally {
    await trial.stop();
  }

  const { counts, total, cutShort } = trial.ledger;
  const count = (kind: string): number => faults.filter((fault) => fault.kind === kind).length;
  console.table({
    "acknowledged writes": total,
    ...Object.fromEntries([...counts].sort().map(([kind, writes]) => [`… ${kind}`, writes])),
    "writes left unanswered": cutShort,
    ...Object.fromEntries(FAULT_KINDS.map((kind) => [kind, count(kind)])),
  });
  if (faults.length > 0) process.exitCode = 1;
  return faults.length === 0;
}

async function run(name: string, url: string | null, options: Options): Promise<void> {
  console.log(`${name}: ${options.kills} kills, seed ${options.seed}.`);
  const folder = await makeDataFolder(url);
  if (await play(folder, "kill", options.kills, options)) await folder.remove();
  else console.log(`The data is left in ${folder.dir}.`);
}

/** The Hall makes its own folder and database here, so a first start is on trial too. */
async function runPowerCuts(options: Options): Promise<void> {
  let disk: LoopDisk;
  try {
    disk = LoopDisk.create();
  } catch (error) {
    const cause = errorMessage(error).trim().split("\n").at(-1);
    console.log(
      `Power cuts: SKIPPED, since they need Linux and root to mount an image (${cause}).`,
    );
    if (options.only) process.exitCode = 1;
    return;
  }

  console.log(`Power cuts: ${options.cuts}, seed ${options.seed}, fsync ${options.fsync}.`);
  const dir = path.join(disk.dir, "data");
  const env = { MYCELIUM_DATA_DIR: dir, MYCELIUM_MODEL_DIR: MODEL_DIR };
  // A run that is interrupted must not leave a mount behind.
  process.once("exit", () => disk.remove());
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
  await play({ dir, env, whileDown: () => disk.cutPower() }, "cut", options.cuts, options);
}

async function runOnPostgres(options: Options): Promise<void> {
  const url = options.postgres ?? POSTGRES_URL;
  if (url) return run("PostgreSQL", url, options);

  const programs = findPostgres();
  if (!programs) {
    console.log(
      "PostgreSQL: SKIPPED, since none with pgvector was found. Give --postgres URL, or set POSTGRES_BIN to the folder of its programs.",
    );
    if (options.only) process.exitCode = 1;
    return;
  }
  const postgres = await OwnPostgres.create(programs);
  await run("PostgreSQL", postgres.url, options).finally(() => postgres.remove());
}

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({
    options: { kills: text, cuts: text, fsync: text, seed: text, only: text, postgres: text },
  });
  const options = parseInput(optionsSchema, { ...values });
  const isWanted = (part: Options["only"]): boolean => (options.only ?? part) === part;
  if (isWanted("embedded")) await run("The embedded database", null, options);
  if (isWanted("power")) await runPowerCuts(options);
  if (isWanted("postgres")) await runOnPostgres(options);
}

await main().catch((error) => {
  console.error(errorMessage(error));
  process.exitCode = 1;
});
