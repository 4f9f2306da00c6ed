import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { CliError } from "@/lib/agent-clients/errors";
import { isRunning } from "@/lib/agent-clients/identity/processes";
import { dataDirOf } from "@/lib/platform/config/paths";
import { action, type Cli } from "../cli";
import { findOwnHalls } from "../server/probe-hall";

const PATIENCE_MS = 30_000;
const LOOK_EVERY_MS = 50;

export function addTo(program: Command): void {
  program
    .command("down")
    .description("stop the Hall that runs on this data folder")
    .action(action(down));
}

async function down(cli: Cli): Promise<void> {
  const servers = await findOwnHalls(cli.env);
  const [first] = servers;
  if (!first) return cli.show({ stopped: false }, `No Hall is running on ${dataDirOf(cli.env)}.`);

  await Promise.all(servers.map(({ pid }) => stop(pid)));
  cli.show(
    { ...first, stopped: true, servers },
    servers.map(({ url }) => `Stopped the Hall at ${url}.`),
  );
}

async function stop(pid: number): Promise<void> {
  process.kill(pid, "SIGTERM");
  const deadline = Date.now() + PATIENCE_MS;
  while (isRunning(pid)) {
    if (Date.now() > deadline) {
      throw new CliError(`The Hall is still stopping. To force it: kill -9 ${pid}`);
    }
    await sleep(LOOK_EVERY_MS);
  }
}
