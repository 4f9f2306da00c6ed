import type { Command } from "commander";
import { getBriefing } from "@/lib/modules/inbox/contract";
import { action, type Cli } from "../cli";
import { toNumber } from "../input/flags";

export function addTo(program: Command): void {
  program
    .command("catchup")
    .description("one briefing: what waits for you, tasks, decisions and who else is working")
    .option("--budget <tokens>", "the most that it may take; 1500 by default", toNumber)
    .action(action(catchUp));
}

async function catchUp(cli: Cli, { budget }: { budget?: number }): Promise<void> {
  const briefing = await cli.client.call(getBriefing, {
    room: cli.room,
    handle: cli.handle,
    budget,
  });
  cli.show(briefing, briefing.context);
}
