import { type Command, Option } from "commander";
import { EXIT } from "@/lib/agent-clients/errors";
import { printAside } from "@/lib/agent-clients/print";
import { inForecastTurn } from "@/lib/agent-clients/state/forecast-soon";
import { findCheckout } from "@/lib/git/find-workplace";
import { worstFile } from "@/lib/modules/presence/contract";
import { quote } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";
import { skipBaseConflictNotice, takeBaseConflict } from "../git/base-conflict";
import { describeConflicts, describeWorktrees, ownSideOf } from "../git/describe-forecast";
import { type ForecastView, runForecast } from "../git/run-forecast";
import { askHall, callForNotices, siteOf } from "../git/site";
import { toAmount } from "../input/flags";

export function addTo(program: Command): void {
  program
    .command("forecast")
    .description("which worktrees will conflict in git, uncommitted work included")
    .option("--check", `exit ${EXIT.contested} if this worktree has a conflict`)
    .addOption(new Option("--background <delay-ms>").argParser(toAmount).hideHelp())
    .action(action(run));
}

async function run(
  cli: Cli,
  { check, background }: { check?: boolean; background?: number },
): Promise<void> {
  if (background !== undefined) return runInBackground(cli, background);

  const site = siteOf(cli);
  skipBaseConflictNotice(cli);
  // The sighting comes first, so that the report names the caller in its worktree.
  const sighting = callForNotices(cli);
  const view = await runForecast(
    site,
    Promise.all([askHall(site), sighting]).then(([known]) => known),
  );

  await takeBaseConflict(cli, view);

  const conflicts = describeConflicts(view);
  printAside(view.warnings.map((warning) => `warning: ${warning}`));
  cli.show(view, [
    ...describeWorktrees(view),
    ...conflicts,
    conflicts.length === 0 && "No conflicts.",
    nextStep(cli, view),
  ]);
  if (check && view.conflicts.some((conflict) => ownSideOf(view, conflict) >= 0)) {
    process.exitCode = EXIT.contested;
  }
}

function nextStep(cli: Cli, view: ForecastView): string | undefined {
  const own = view.conflicts.filter((one) => ownSideOf(view, one) >= 0);
  // What has landed will not give way, so it is dealt with first.
  const conflict = own.find(({ worktrees }) => worktrees.includes(null)) ?? own[0];
  if (!conflict) return undefined;
  const other = ownSideOf(view, conflict) === 0 ? 1 : 0;
  if (conflict.worktrees[other] === null) return cli.next("sync");
  return cli.next(`peek ${quote(conflict.branches[other])} ${quote(worstFile(conflict.files))}`);
}

/** Nobody reads its output, so without a Hall there is nothing to do. */
async function runInBackground(cli: Cli, delayMs: number): Promise<void> {
  const site = siteOf(cli);
  await inForecastTurn(cli.env, findCheckout(".")?.commonDir ?? "", delayMs, async () => {
    const asking = askHall(site);
    if (!((await asking) instanceof Error)) await runForecast(site, asking);
  });
}
