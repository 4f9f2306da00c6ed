import { spawn } from "node:child_process";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { dataDirOf, type Environment } from "@/lib/config/paths";
import { readServerRecord, type ServerRecord } from "@/lib/runtime/server-record";
import { APP_DIR } from "../app-dir";
import { CliError } from "../errors";
import { printAside } from "../terminal/print";

const LOOK_EVERY_MS = 100;

export function logFileOf(env: Environment): string {
  return path.join(dataDirOf(env), "hall", "server.log");
}

/** Starts a server that outlives this command, and relays its log until it listens. */
export async function startHall(env: Environment): Promise<ServerRecord> {
  const logFile = logFileOf(env);
  mkdirSync(path.dirname(logFile), { recursive: true });
  const log = openSync(logFile, "a");
  let relayed = readFileSync(logFile).length;
  const relay = (): void => {
    const bytes = readFileSync(logFile);
    const end = Math.max(relayed, bytes.lastIndexOf("\n") + 1);
    printAside(bytes.subarray(relayed, end).toString());
    relayed = end;
  };

  // Not in the current folder, which may be a worktree that is removed while the server runs.
  const server = spawn(process.execPath, [path.join(APP_DIR, "scripts", "start.mjs")], {
    cwd: APP_DIR,
    env: { ...process.env, INIT_CWD: process.cwd(), ...env },
    detached: true,
    stdio: ["ignore", log, log],
    windowsHide: true,
  });
  closeSync(log);
  server.unref();

  while (server.exitCode === null && server.signalCode === null) {
    const record = await readServerRecord(dataDirOf(env));
    if (record && record.pid === server.pid) return record;
    relay();
    await sleep(LOOK_EVERY_MS);
  }
  relay();
  throw new CliError(`The Hall did not start, for the reason above. Its log is ${logFile}.`);
}
