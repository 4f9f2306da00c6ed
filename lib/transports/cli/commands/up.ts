import type { Command } from "commander";
import { importProgram } from "@/lib/agent-clients/app-dir";
import { findOwnerToken } from "@/lib/agent-clients/reach/find-token";
import { needsTokens } from "@/lib/platform/config/auth-mode";
import { loadSettings } from "@/lib/platform/config/load-settings";
import { action, type Cli } from "../cli";
import { askHealth, findOwnHall, probeHall } from "../server/probe-hall";
import { calledPort, logFileOf, START_SCRIPT, startHall } from "../server/start-hall";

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
    "Next: mycelium connect in your project, or: mycelium demo",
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

/** Makes this process the server, so that a service manager's signals reach it. */
async function becomeHall(port: string | undefined): Promise<void> {
  if (port) process.env.MYCELIUM_PORT = port;
  await importProgram(START_SCRIPT);
}
