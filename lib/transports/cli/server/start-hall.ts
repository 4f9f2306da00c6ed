import { spawn } from "node:child_process";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { APP_DIR } from "@/lib/agent-clients/app-dir";
import { CliError } from "@/lib/agent-clients/errors";
import { printAside } from "@/lib/agent-clients/print";
import { isLoopback } from "@/lib/platform/config/auth-mode";
import { loadSettings } from "@/lib/platform/config/load-settings";
import { dataDirOf, type Environment } from "@/lib/platform/config/paths";
import {
  FOLDER_IN_USE,
  readServerRecords,
  type ServerRecord,
} from "@/lib/platform/config/read-server-records";
import { requireSpace } from "@/lib/platform/db/require-space";
import { explainStartFailure } from "@/lib/platform/errors/to-hall-error";
import { toReadable } from "@/lib/platform/log/readable-line";
import { findOwnHall } from "./probe-hall";
import type { Cli } from "../cli";

/** Where an address is set for commands, a server anywhere else would be of no use to them. */
export function calledPort(cli: Cli): string | undefined {
  const address = loadSettings(cli.env).cli.api_url;
  if (!address) return undefined;
  const { hostname, port } = new URL(address);
  if (isLoopback(hostname)) return port || undefined;
  throw new CliError(
    `Commands call ${address}, which is another machine. Start the Hall there, or unset MYCELIUM_API_URL and cli.api_url.`,
  );
}

const LOOK_EVERY_MS = 100;
const OTHER_START_MS = 30_000;
export const START_SCRIPT = path.join(APP_DIR, "scripts", "start.mjs");

export function logFileOf(env: Environment): string {
  return path.join(dataDirOf(env), "hall", "server.log");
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
  let inUse: string | undefined;
  const relay = (): void => {
    const bytes = readFileSync(logFile);
    const end = Math.max(relayed, bytes.lastIndexOf("\n") + 1);
    const lines = bytes.subarray(relayed, end).toString().split("\n").map(toReadable);
    inUse ??= lines.find((line) => line.includes(FOLDER_IN_USE));
    printAside(lines.filter((line) => !line.includes(FOLDER_IN_USE)));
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
  if (inUse) return awaitOtherHall(env, inUse);
  // On a full disk the server could not log its reason.
  await requireSpace(path.dirname(logFile));
  throw new CliError(`The Hall did not start, for the reason above. Its log is ${logFile}.`);
}

/** A server that began to start a moment earlier has the folder, and is as good as our own. */
async function awaitOtherHall(env: Environment, refusal: string): Promise<ServerRecord> {
  for (const giveUpAt = Date.now() + OTHER_START_MS; Date.now() < giveUpAt;) {
    const other = await findOwnHall(env);
    if (other) return other;
    await sleep(LOOK_EVERY_MS);
  }
  throw new CliError(refusal);
}
