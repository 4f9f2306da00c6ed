import path from "node:path";
import type { Command } from "commander";
import { UsageError } from "@/lib/agent-clients/errors";
import { worktreeOf } from "@/lib/git/find-workplace";
import { describeCollision, handshake } from "@/lib/modules/presence/contract";
import { action, type Cli } from "../cli";

export function addTo(program: Command): void {
  program
    .command("declare")
    .description("say what you mean to change, and learn whether another agent is in the way")
    .argument("<intent>", 'in a few words; "read" takes it back')
    .argument("[paths...]", "files, folders and globs, from the current folder")
    .action(action(declare));
}

async function declare(cli: Cli, intent: string, paths: string[]): Promise<void> {
  const { workplace } = cli;
  if (!workplace) throw new UsageError("This is not a git project. Run it where you will edit.");
  if (cli.identity.isPerson) throw new UsageError("Only agents declare. Name one with -H NAME.");

  const standing = await cli.client.call(handshake, {
    agent_id: cli.handle,
    root: workplace.root,
    caller_root: workplace.callerRoot,
    intent,
    working_set: paths.map((given) => path.relative(worktreeOf(workplace), given) || "."),
  });
  const collisions = standing.collisions.map((one) => `Collision: ${describeCollision(one)}`);
  cli.show(standing, [`Declared as ${cli.handle}.`, ...collisions]);
}
