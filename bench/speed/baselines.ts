import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { bundleInlined, bundleProgram } from "@/scripts/lib/bundle.mjs";
import { neutralEnv } from "@/scripts/lib/launch-server.mjs";
import { ROOT } from "@/scripts/lib/run.mjs";
import { Connection } from "./connection";

export const EMPTY_ROUTE = "/api/empty";

export interface BareServer {
  readonly connection: Connection;
  stop(): Promise<void>;
}

export async function buildBaselines(): Promise<void> {
  await bundleProgram("bench/bare-server", "bench/speed/bare-server.ts");
  await bundleProgram("bench/sampler", "bench/speed/sampler.ts");
  await bundleInlined({ "bench/bare-model": "bench/speed/bare-model.ts" });
}

export async function startBareServer(databaseDir?: string): Promise<BareServer> {
  const child = start("bare-server", databaseDir ? [ROOT, databaseDir] : [ROOT]);
  const connection = new Connection(await replyOf<string>(child));
  return {
    connection,
    async stop() {
      connection.close();
      child.disconnect();
      await once(child, "exit");
    },
  };
}

/** The milliseconds that the model alone takes over the passages, once it is warm. */
export async function timeBareModel(modelDir: string, passages: string[]): Promise<number> {
  const child = start("bare-model", [modelDir]);
  try {
    child.send(passages.slice(0, 50));
    await replyOf(child);
    child.send(passages);
    return await replyOf<number>(child);
  } finally {
    child.kill();
  }
}

function start(program: string, args: string[]): ChildProcess {
  const env = { ...neutralEnv(), NODE_ENV: "production" as const };
  const file = path.join(ROOT, ".build", "bench", `${program}.mjs`);
  return fork(file, args, { env, execArgv: [], stdio: ["ignore", "ignore", "inherit", "ipc"] });
}

function replyOf<T>(child: ChildProcess): Promise<T> {
  return new Promise((resolve, reject) => {
    child.once("message", (message) => resolve(message as T));
    child.once("exit", (code) => reject(new Error(`A baseline's process exited with ${code}.`)));
  });
}
