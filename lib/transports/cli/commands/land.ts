import type { Command } from "commander";
import { CliError } from "@/lib/agent-clients/errors";
import { printAside } from "@/lib/agent-clients/print";
import { land, type Landing, requireLandable } from "@/lib/git/land";
import { listPresences } from "@/lib/modules/presence/contract";
import { action, type Cli } from "../cli";
import { inLandingTurn } from "../git/landing-turn";
import { runForecast } from "../git/run-forecast";
import { openSite, type Site, siteOf } from "../git/site";

export function addTo(program: Command): void {
  program
    .command("land")
    .description("in your turn: merge the base in, run the check, and fast-forward the base")
    .option("--check <command>", "what must pass; else git config mycelium.check")
    .action(action(run));
}

async function run(cli: Cli, options: { check?: string }): Promise<void> {
  const site = siteOf(cli);
  const repository = await openSite(site);
  await requireLandable(repository);
  await cli.client.call(listPresences, { brain: site.workplace.root });

  const check = options.check ?? repository.config.get("mycelium.check");
  const landing = await landInTurn(site, cli.handle, check).finally(() => runForecast(site));

  const { base, from, to } = landing;
  cli.show({ ...landing, landed: from !== to, check: check || null }, [
    from === to
      ? `${base} already has all of this branch.`
      : `Landed: ${base} is now at ${to.slice(0, 10)}. Nothing was pushed.`,
    from !== to && !check && "No check was run. Set one with: git config mycelium.check COMMAND",
  ]);
}

/** An interrupt ends the check and gives the turn up at once. */
async function landInTurn(site: Site, handle: string, check: string | undefined): Promise<Landing> {
  const interrupt = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(name, () => interrupt.abort());
  const options = { signal: interrupt.signal, onStep: printAside };

  try {
    return await inLandingTurn(site, { ...options, handle }, (confirmTurn) =>
      land(() => openSite(site), { ...options, check, confirmTurn }),
    );
  } catch (error) {
    throw interrupt.signal.aborted ? new CliError("Interrupted, so nothing landed.") : error;
  }
}
