import { createReadStream, statSync } from "node:fs";
import type { Command } from "commander";
import { APP_DIR } from "@/lib/agent-clients/app-dir";
import { CliError } from "@/lib/agent-clients/errors";
import { restoreHall } from "@/lib/modules/backup/contract";
import { action, type Cli } from "../cli";
import { describePlace, isServed, OFFLINE_HELP, withoutServer } from "../server/reach-data";
import { describeContents } from "../views/describe-backup";

interface Options {
  readonly force?: boolean;
  readonly offline?: boolean;
}

export function addTo(program: Command): void {
  program
    .command("restore")
    .description("fill the Hall from a backup, wholly or not at all")
    .argument("<file>", "an archive from `mycelium backup`")
    .option("-f, --force", "replace a Hall that holds data; that is kept in hall/replaced/")
    .option("--offline", OFFLINE_HELP)
    .action(action(restore));
}

async function restore(cli: Cli, file: string, { force = false, offline }: Options): Promise<void> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory())
    throw new CliError(`There is no file ${file}. Check its name.`);

  const served = await isServed(cli, offline);
  const restored = served
    ? await cli.unnamedClient.call(restoreHall, { force }, { upload: createReadStream(file) })
    : await withoutServer((stopped) => stopped.restore(APP_DIR, cli.env, file, force));

  cli.show(restored, [
    `Restored ${describeContents(restored)}, as of ${restored.created_at}, to ${describePlace(cli, served)}.`,
    restored.kept_in && `What it held before is in ${restored.kept_in}`,
    served ? "Next: mycelium room ls" : "Next: mycelium up",
  ]);
}
