import { createWriteStream, existsSync, statSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { APP_DIR } from "@/lib/agent-clients/app-dir";
import { CliError } from "@/lib/agent-clients/errors";
import { printAside } from "@/lib/agent-clients/print";
import { backUpHall } from "@/lib/modules/backup/contract";
import { errorCode } from "@/lib/platform/errors/system-error";
import { action, type Cli } from "../cli";
import { describePlace, isServed, OFFLINE_HELP, withoutServer } from "../server/reach-data";
import { describeContents } from "../views/describe-backup";

interface Options {
  readonly force?: boolean;
  readonly offline?: boolean;
}

export function addTo(program: Command): void {
  program
    .command("backup")
    .description("save the whole Hall, with its secrets, in one archive")
    .argument("[file]", "the archive, or a folder for it; else mycelium-TIME.tar.gz here")
    .option("-f, --force", "replace the file if it exists")
    .option("--offline", OFFLINE_HELP)
    .action(action(backup));
}

async function backup(cli: Cli, given: string | undefined, options: Options): Promise<void> {
  const file = chooseFile(given ?? ".");
  if (existsSync(file) && !options.force) {
    throw new CliError(`${file} exists. Name another file, or add --force to replace it.`);
  }
  if (!existsSync(path.dirname(file))) {
    throw new CliError(`There is no folder ${path.dirname(file)}. Make it, or name another.`);
  }
  const served = await isServed(cli, options.offline);

  // Nothing that is cut short may ever have the backup's name.
  const draft = `${file}.${process.pid}.partial`;
  await writeFile(draft, "", { mode: 0o600, flag: "wx" }).catch((error: unknown) => {
    throw new CliError(`${file} cannot be written (${errorCode(error)}). Check its folder.`);
  });
  try {
    if (served) await download(cli, draft);
    else await withoutServer(({ backUp }) => backUp(APP_DIR, cli.env, draft));
    const manifest = await withoutServer(({ readManifest }) => readManifest(draft));
    await rename(draft, file);

    const contents = await withoutServer(async ({ contentsOf }) => contentsOf(manifest));
    printAside(
      manifest.left_out.map((name) => `warning: rooms/${name} is left out: it is no plain file.`),
    );
    cli.show({ file, bytes: statSync(file).size, ...contents, left_out: manifest.left_out }, [
      `Saved ${describeContents(contents)} of ${describePlace(cli, served)} to ${file}`,
      "Keep it private: it holds signing keys, invites and every seat's brief.",
    ]);
  } finally {
    await rm(draft, { force: true });
  }
}

function chooseFile(given: string): string {
  const isFolder =
    /[\\/]$/.test(given) || statSync(given, { throwIfNoEntry: false })?.isDirectory();
  const time = new Date().toISOString().slice(0, 19).replaceAll(":", "");
  return path.resolve(given, isFolder ? `mycelium-${time}Z.tar.gz` : "");
}

async function download(cli: Cli, file: string): Promise<void> {
  const { body } = await cli.unnamedClient.open(backUpHall, {});
  await pipeline(body ?? [], createWriteStream(file, { flush: true })).catch((error: unknown) => {
    if (errorCode(error) !== "ECONNRESET") throw error;
    throw new CliError("The connection ended before the whole backup had come. Try again.");
  });
}
