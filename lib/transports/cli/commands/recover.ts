import type { Command } from "commander";
import { APP_DIR } from "@/lib/agent-clients/app-dir";
import { CliError } from "@/lib/agent-clients/errors";
import { count } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";
import { findOwnHall } from "../server/probe-hall";
import { withoutServer } from "../server/reach-data";

export function addTo(program: Command): void {
  program
    .command("recover")
    .description("set a damaged database aside, and come back from the files and a snapshot")
    .option("-f, --force", "even if the database shows no damage")
    .action(action(recover));
}

const IN_THE_DATABASE = "messages, events, sessions, claims, tokens and history of notes and tasks";

async function recover(cli: Cli, { force = false }: { force?: boolean }): Promise<void> {
  const running = await findOwnHall(cli.env);
  if (running) throw new CliError(`The Hall is running at ${running.url}. First: mycelium down`);

  const recovered = await withoutServer((stopped) => stopped.recover(APP_DIR, cli.env, force));
  const { fault, kept_in, snapshot_at, passed_over, rooms, messages, revoked_tokens } = recovered;
  cli.show(recovered, [
    fault && `The database was damaged: ${fault}.`,
    kept_in && `It is kept in ${kept_in}`,
    ...passed_over.map((file) => `Passed over ${file}, which is damaged too.`),
    `Kept: the notes and plans of ${count(rooms, "room")}, as their files are now.`,
    ...(snapshot_at
      ? [
          `Back from the snapshot of ${snapshot_at}: ${count(messages, "message")}, and all else as it was then.`,
          `Lost: the ${IN_THE_DATABASE} since then, browsers' sign-ins, and the briefs at every Table.`,
        ]
      : [`Lost: all ${IN_THE_DATABASE}, since there is no snapshot.`]),
    revoked_tokens.length > 0 &&
      `Revoked, and not revived: the tokens of ${revoked_tokens.join(", ")}.`,
    "Next: mycelium up",
  ]);
}
