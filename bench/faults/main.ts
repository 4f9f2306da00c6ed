import { parseArgs } from "node:util";
import * as z from "zod";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { parseInput } from "@/lib/platform/operations/parse-input";
import { makeDataFolder, POSTGRES_URL } from "@/lib/testing/data-folder";
import { findPostgres, OwnPostgres } from "@/lib/testing/own-postgres";
import { type Fault, FAULT_KINDS } from "./inspect";
import { Trial } from "./trial";

const REPORT_EVERY = 10;

const optionsSchema = z.object({
  kills: z.coerce.number().int().min(1).default(100),
  seed: z.coerce.number().int().default(1),
  only: z.enum(["embedded", "postgres"]).optional(),
  postgres: z.url({ protocol: /^postgres(ql)?$/ }).optional(),
});

type Options = z.infer<typeof optionsSchema>;

async function run(name: string, url: string | null, { kills, seed }: Options): Promise<void> {
  console.log(`${name}: ${kills} kills, seed ${seed}.`);
  const folder = await makeDataFolder(url);
  const trial = await Trial.start(folder, seed);
  const faults: Fault[] = [];
  try {
    for (let kill = 1; kill <= kills; kill++) {
      for (const fault of await trial.playRound()) {
        console.log(`  After kill ${kill}, among ${fault.kind}: ${fault.detail}`);
        faults.push(fault);
      }
      if (kill % REPORT_EVERY === 0) console.log(`  ${kill} kills, ${faults.length} faults`);
    }
  } finally {
    await trial.stop();
    if (faults.length === 0) await folder.remove();
  }

  const { counts, total, cutShort } = trial.ledger;
  const count = (kind: string): number => faults.filter((fault) => fault.kind === kind).length;
  console.table({
    "acknowledged writes": total,
    ...Object.fromEntries([...counts].sort().map(([kind, writes]) => [`… ${kind}`, writes])),
    "writes left unanswered": cutShort,
    ...Object.fromEntries(FAULT_KINDS.map((kind) => [kind, count(kind)])),
  });
  if (faults.length === 0) return;
  console.log(`The data is left in ${folder.dir}.`);
  process.exitCode = 1;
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
    options: { kills: text, seed: text, only: text, postgres: text },
  });
  const options = parseInput(optionsSchema, { ...values });
  if (options.only !== "postgres") await run("The embedded database", null, options);
  if (options.only !== "embedded") await runOnPostgres(options);
}

await main().catch((error) => {
  console.error(errorMessage(error));
  process.exitCode = 1;
});
