import type { Command } from "commander";
import { isLoopback, needsTokens } from "@/lib/auth/mode";
import { loadSettings } from "@/lib/config/load-settings";
import { action, type Cli } from "../cli";
import { CliError } from "../errors";
import { findOwnHall } from "../server/find-own-hall";
import { probeHall } from "../server/probe-hall";
import { becomeHall, logFileOf, startHall } from "../server/start-hall";

export function addTo(program: Command): void {
  program
    .command("up")
    .description("start the Hall in the background, unless it is running")
    .option("-p, --port <port>", "listen here; else PORT, else the port that commands will call")
    .option("--foreground", "stay attached and log to the output, as under a service manager")
    .action(action(up));
}

async function up(cli: Cli, options: { port?: string; foreground?: boolean }): Promise<void> {
  if (options.foreground) return becomeHall(options.port);

  const port = options.port ?? cli.env.PORT;
  const running = (await findOwnHall(cli.env)) ?? (port ? undefined : await findCalledHall(cli));
  if (running) {
    const already = `Mycelium Hall is already running at ${running.url}`;
    return cli.show({ ...running, started: false }, already);
  }

  const started = await startHall({ ...cli.env, PORT: port ?? calledPort(cli) });
  cli.show({ ...started, started: true }, [
    `Mycelium Hall is running at ${started.url} (log: ${logFileOf(cli.env)})`,
    needsTokens(loadSettings(cli.env).server) &&
      "It asks for tokens. To sign in: mycelium token owner",
    "Next: mycelium connect claude-code|codex|cursor in your project, or: mycelium demo",
  ]);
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
