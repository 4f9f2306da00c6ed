import { spawn } from "node:child_process";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { dataDirOf, type Environment } from "@/lib/config/paths";
import { readServerRecords, type ServerRecord } from "@/lib/config/read-server-records";
import { requireSpace } from "@/lib/db/require-space";
import { explainStartFailure } from "@/lib/errors/explain-start-failure";
import { toReadable } from "@/lib/log/readable-line";
import { APP_DIR, importProgram } from "../app-dir";
import { CliError } from "../errors";
import { printAside } from "../terminal/print";

const LOOK_EVERY_MS = 100;
const START_SCRIPT = path.join(APP_DIR, "scripts", "start.mjs");

export function logFileOf(env: Environment): string {
  return path.join(dataDirOf(env), "hall", "server.log");
}

/** Makes this process the server, so that a service manager's signals reach it. */
export async function becomeHall(port: string | undefined): Promise<void> {
  if (port) process.env.PORT = port;
  await importProgram(START_SCRIPT);
}

/** Starts a server that outlives this command, and relays its log until it listens. */
export function startHall(env: Environment): Promise<ServerRecord> {
  return spawnHall(env).catch((error) => {
    throw explainStartFailure(dataDirOf(env), error);
  });
}

async function spawnHall(env: Environment): Promise<ServerRecord> {
  const logFile = logFileOf(env);
  mkdirSync(path.dirname(logFile), { recursive: true });
  const log = openSync(logFile, "a", 0o600);
  let relayed = readFileSync(logFile).length;
  const relay = (): void => {
    const bytes = readFileSync(logFile);
    const end = Math.max(relayed, bytes.lastIndexOf("\n") + 1);
    printAside(bytes.subarray(relayed, end).toString().split("\n").map(toReadable));
    relayed = end;
  };

  // Not in the current folder, which may be a worktree that is removed while the server runs.
  const server = spawn(process.execPath, [START_SCRIPT], {
    cwd: APP_DIR,
    env: { ...process.env, INIT_CWD: process.cwd(), ...env },
    detached: true,
    stdio: ["ignore", log, log],
    windowsHide: true,
  });
  closeSync(log);
  server.unref();

  while (server.exitCode === null && server.signalCode === null) {
    const record = readServerRecords(dataDirOf(env)).find(({ pid }) => pid === server.pid);
    if (record) return { pid: record.pid, url: record.url };
    relay();
    await sleep(LOOK_EVERY_MS);
  }
  relay();
  // On a full disk the server could not log its reason.
  await requireSpace(path.dirname(logFile));
  throw new CliError(`The Hall did not start, for the reason above. Its log is ${logFile}.`);
}
