import type { Command } from "commander";
import { CliError } from "@/lib/agent-clients/errors";
import { printAside } from "@/lib/agent-clients/print";
import { land, type Landing, requireLandable } from "@/lib/git/land";
import { toggleTask } from "@/lib/modules/plan/contract";
import { listPresences } from "@/lib/modules/presence/contract";
import { action, type Cli } from "../cli";
import { skipBaseConflictNotice } from "../git/base-conflict";
import { inLandingTurn } from "../git/landing-turn";
import { runForecast } from "../git/run-forecast";
import { askHall, openSite, orFailure, type Site, siteOf } from "../git/site";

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
  skipBaseConflictNotice(cli);
  await cli.client.call(listPresences, { brain: site.workplace.root });

  const check = options.check ?? repository.config.get("mycelium.check");
  const landing = await landInTurn(site, cli.handle, check);
  await markLanded(cli, site, repository.here?.branch, landing.to);
  await runForecast(site);

  const { base, from, to } = landing;
  cli.show({ ...landing, landed: from !== to, check: check || null }, [
    from === to
      ? `${base} already has all of this branch.`
      : `Landed on ${base}. Nothing was pushed.`,
    from !== to && !check && "No check was run. Set one with: git config mycelium.check COMMAND",
  ]);
}

/** A task that was ticked before its work was committed has no commit that git could be asked about. */
async function markLanded(
  cli: Cli,
  site: Site,
  branch: string | null | undefined,
  commit: string,
): Promise<void> {
  const known = await askHall(site);
  const tasks = known instanceof Error ? [] : known.unlanded;
  for (const { room, uid: id } of tasks.filter(
    (task) => !task.commit && task.branch === branch && task.done_by === cli.handle,
  )) {
    const evidence = { room, id, done: true, handle: cli.handle, branch, commit, landed: true };
    await orFailure((signal) => cli.client.call(toggleTask, evidence, { signal }));
  }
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
