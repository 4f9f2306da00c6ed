import { existsSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { UsageError } from "@/lib/agent-clients/errors";
import { worktreeOf } from "@/lib/git/find-workplace";
import { branchName } from "@/lib/modules/presence/contract";
import { count } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";
import { describeRest, PEEK_TOKENS, peekAt } from "../git/peek-at";
import { callForNotices, siteOf } from "../git/site";
import { toAmount } from "../input/flags";

export function addTo(program: Command): void {
  program
    .command("peek <agent-or-branch> [paths...]")
    .description("another agent's changes so far, uncommitted work included")
    .option(
      "--budget <tokens>",
      `the most that the diff may take; ${PEEK_TOKENS} by default`,
      toAmount,
    )
    .action(action(peek));
}

async function peek(
  cli: Cli,
  name: string,
  given: string[],
  { budget }: { budget?: number },
): Promise<void> {
  const site = siteOf(cli);
  const paths = given.map((one) => fromTop(worktreeOf(site.workplace), one));
  const [view] = await Promise.all([peekAt(site, name, paths, budget), callForNotices(cli)]);

  const shared = view.files.filter((file) => file.shared).length;
  const rest = describeRest(view);
  cli.show(view, [
    view.files.length === 0
      ? `${branchName(view.branch)} has no changes${paths.length > 0 ? " there" : ""} beyond yours and the base's. "mycelium sync" merges the base.`
      : `${branchName(view.branch)} has changed ${count(view.files.length, "file")}${paths.length > 0 ? " there" : ""}${shared > 0 ? `; you have changed ${shared} of them` : ""}.`,
    view.diff.replace(/\n$/, "") || null,
    rest && `${rest} Name a path, or raise --budget.`,
  ]);
}

/** Notices name a file from the top of the worktree, wherever their reader is. */
function fromTop(top: string, given: string): string {
  const isFromTop = !existsSync(given) && existsSync(path.resolve(top, given));
  const parts = path.relative(top, isFromTop ? path.resolve(top, given) : given).split(path.sep);
  if (parts[0] === "..")
    throw new UsageError(`${given} is outside this worktree. Name it as it is in yours.`);
  return parts.join("/") || ".";
}
