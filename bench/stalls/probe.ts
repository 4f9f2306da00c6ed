import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { timed } from "../speed/timing";

/** How long each call took, in milliseconds. */
export interface Waits {
  readonly health: number[];
  readonly hook: number[];
}

const HEALTH_EVERY_MS = 50;
const HOOK_EVERY_MS = 250;
const EDIT = { agent_id: "bystander", root: "/projects/other", paths: ["src/app.ts"] };

/** Calls the Hall throughout `work`, from a thread that the work's own client cannot hold up. */
export async function probeDuring(url: string, work: () => Promise<unknown>): Promise<Waits> {
  const worker = new Worker(new URL(import.meta.url), { workerData: url });
  try {
    await once(worker, "message");
    const waits = once(worker, "message");
    await Promise.race([work(), waits]);
    worker.postMessage("stop");
    return (await waits)[0] as Waits;
  } finally {
    await worker.terminate();
  }
}

/** The other thread. No call waits for an earlier one, and each has a new connection, as a hook does. */
export async function runProbe(): Promise<void> {
  const url = workerData as string;
  let isStopped = false;
  parentPort?.once("message", () => (isStopped = true));

  const repeat = async (everyMs: number, path: string, body?: object): Promise<number[]> => {
    const calls: Promise<number>[] = [];
    for (; !isStopped; await setTimeout(everyMs)) calls.push(timed(() => call(url + path, body)));
    return Promise.all(calls);
  };

  await call(`${url}/api/health`);
  await call(`${url}/api/presences/edits`, EDIT);
  parentPort?.postMessage("ready");

  const [health, hook] = await Promise.all([
    repeat(HEALTH_EVERY_MS, "/api/health"),
    repeat(HOOK_EVERY_MS, "/api/presences/edits", EDIT),
  ]);
  parentPort?.postMessage({ health, hook } satisfies Waits);
}

async function call(url: string, body?: object): Promise<void> {
  const sent = request(url, { agent: false, method: body ? "POST" : "GET" });
  const [response] = await once(sent.end(body && JSON.stringify(body)), "response");
  const answer = await text(response);
  if (response.statusCode !== 200) throw new Error(`${url} answered ${answer}`);
}
