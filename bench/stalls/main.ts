import { mkdtemp, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { isMainThread } from "node:worker_threads";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { launchServer } from "@/scripts/lib/launch-server.mjs";
import { prepare } from "@/scripts/lib/prepare.mjs";
import { ROOT } from "@/scripts/lib/run.mjs";
import { Connection } from "../speed/connection";
import { awaitQuiet } from "../speed/fill-room";
import { median } from "../speed/timing";
import { type Load, LOADS, type Scene } from "./loads";
import { probeDuring, runProbe } from "./probe";

const LONGEST_STALL_MS = 250;
/** After this, the edit hook gives up. */
const HOOK_PATIENCE_MS = 1500;
/** For V8 to finish compiling the database, which takes a core for a few seconds after a start. */
const SETTLE_MS = 5000;

/** Starts the embedding model and the graph's thread, as any day's work has. */
async function warmUp(hall: Connection): Promise<void> {
  await hall.send("POST", "/api/rooms", { name: "warm" });
  const items = [{ key: "note", value: "A first note.", created_by: "a" }];
  await hall.send("POST", "/api/rooms/warm/memory", { items });
  await hall.send("POST", "/api/rooms/warm/memory/search", { query: "first note" });
  await awaitQuiet(hall, "warm");
}

/** Prints one line, and says whether the load kept within both limits. */
async function measure(load: Load, scene: Scene, quietMs: number): Promise<boolean> {
  const { hall, room } = scene;
  await (load.prepare?.(scene) ?? hall.send("POST", "/api/rooms", { name: room }));

  let remark = "";
  const waits = await probeDuring(hall.url, async () => (remark = await load.run(scene)));
  await hall.send("DELETE", scene.path);

  const [health, hook] = [Math.max(...waits.health), Math.max(...waits.hook)];
  const isMet = health <= LONGEST_STALL_MS && hook <= HOOK_PATIENCE_MS;
  const columns = [
    load.name.padEnd(42),
    `${health.toFixed(0)} ms`.padStart(8),
    `${(health / quietMs).toFixed(0)} ×`.padStart(7),
    `${hook.toFixed(0)} ms`.padStart(9),
    isMet ? "      " : "MISSED",
    remark,
  ];
  console.log(columns.join("  "));
  return isMet;
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { only: { type: "string", default: "" }, app: { type: "string" } },
  });
  const loads = LOADS.filter(({ name }) => new RegExp(values.only, "i").test(name));
  if (loads.length === 0) throw new Error(`--only ${values.only} matches no load's name.`);

  if (!values.app) await prepare();
  const dataDir = await mkdtemp(path.join(os.tmpdir(), "mycelium-"));
  const server = await launchServer(
    { MYCELIUM_DATA_DIR: dataDir },
    path.resolve(values.app ?? ROOT),
  );
  const hall = new Connection(server.url);

  try {
    await warmUp(hall);
    await setTimeout(SETTLE_MS);
    const quietMs = median((await probeDuring(hall.url, () => setTimeout(1000))).health);
    console.log(
      `The slowest health call (limit ${LONGEST_STALL_MS} ms), its ratio to a quiet one (${quietMs.toFixed(1)} ms), and the slowest edit report (limit ${HOOK_PATIENCE_MS} ms)`,
    );

    for (const [index, load] of loads.entries()) {
      const room = `load-${index}`;
      const scene = { hall, dataDir, room, path: `/api/rooms/${room}` };
      if (!(await measure(load, scene, quietMs))) process.exitCode = 1;
    }
  } finally {
    hall.close();
    await server.stop();
    await rm(dataDir, { recursive: true, force: true });
  }
}

if (isMainThread) {
  await main().catch((error) => {
    console.error(errorMessage(error));
    process.exitCode = 1;
  });
} else {
  await runProbe();
}
