import { spawn } from "node:child_process";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { APP_DIR, importProgram } from "@/lib/agent-clients/app-dir";
import { CliError } from "@/lib/agent-clients/errors";
import { printAside } from "@/lib/agent-clients/print";
import { findOwnerToken } from "@/lib/agent-clients/reach/find-token";
import { isLoopback, needsTokens } from "@/lib/platform/config/auth-mode";
import { loadSettings } from "@/lib/platform/config/load-settings";
import { dataDirOf, type Environment } from "@/lib/platform/config/paths";
import { readServerRecords, type ServerRecord } from "@/lib/platform/config/read-server-records";
import { requireSpace } from "@/lib/platform/db/require-space";
import { explainStartFailure } from "@/lib/platform/errors/to-hall-error";
import { toReadable } from "@/lib/platform/log/readable-line";
import { action, type Cli } from "../cli";
import { askHealth, findOwnHall, probeHall } from "../server/probe-hall";

export function addTo(program: Command): void {
  program
    .command("up")
    .description("start the Hall in the background, unless it is running")
    .option(
      "-p, --port <port>",
      "listen here; else MYCELIUM_PORT or PORT, else the port that commands will call",
    )
    .option("--foreground", "stay attached and log to the output, as under a service manager")
    .action(action(up));
}

async function up(cli: Cli, options: { port?: string; foreground?: boolean }): Promise<void> {
  if (options.foreground) return becomeHall(options.port);

  const ownPort = options.port ?? cli.env.MYCELIUM_PORT;
  const port = ownPort || cli.env.PORT;
  const running = (await findOwnHall(cli.env)) ?? (port ? undefined : await findCalledHall(cli));
  if (running) {
    const already = `Mycelium Hall is already running at ${running.url}`;
    return cli.show({ ...running, started: false }, [already, ...(await listInUse(cli, running))]);
  }

  const started = await startHall({ ...cli.env, MYCELIUM_PORT: port ? ownPort : calledPort(cli) });
  cli.show({ ...started, started: true }, [
    `Mycelium Hall is running at ${started.url} (log: ${logFileOf(cli.env)})`,
    ...(await listInUse(cli, started)),
    !ownPort &&
      Boolean(port) &&
      "The port is from PORT. Set MYCELIUM_PORT if that is for another app.",
    needsTokens(loadSettings(cli.env).server) &&
      "It asks for tokens. To sign in: mycelium token owner",
    "Next: mycelium connect claude-code|codex|cursor in your project, or: mycelium demo",
  ]);
}

async function listInUse({ env }: Cli, { url }: { url: string }): Promise<string[]> {
  const inUse = (await askHealth(url, findOwnerToken(env, url))).health?.in_use;
  return inUse ? [`Database: ${inUse.database}`, `Language model: ${inUse.model}`] : [];
}

async function findCalledHall({ url }: Cli): Promise<{ pid?: number; url: string } | undefined> {
  const health = await probeHall(url);
  return health && { pid: health.pid, url };
}

/** Where an address is set for commands, a server anywhere else would be of no use to them. */
function calledPort(cli: Cli): string | undefined {
  const address = loadSettings(cli.env).cli.api_url;
  if (!address) return undefined;
  const { hostname, port } = new URL(address);
  if (isLoopback(hostname)) return port || undefined;
  throw new CliError(
    `Commands call ${address}, which is another machine. Start the Hall there, or unset MYCELIUM_API_URL and cli.api_url.`,
  );
}

const LOOK_EVERY_MS = 100;
const START_SCRIPT = path.join(APP_DIR, "scripts", "start.mjs");

function logFileOf(env: Environment): string {
  return path.join(dataDirOf(env), "hall", "server.log");
}

/** Makes this process the server, so that a service manager's signals reach it. */
async function becomeHall(port: string | undefined): Promise<void> {
  if (port) process.env.MYCELIUM_PORT = port;
  await importProgram(START_SCRIPT);
}

/** Starts a server that outlives this command, and relays its log until it listens. */
function startHall(env: Environment): Promise<ServerRecord> {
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
