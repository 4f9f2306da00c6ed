import type { Command } from "commander";
import {
  diffMemory,
  listDeleted,
  listMemoryHistory,
  moveMemory,
  purgeHistory,
  restoreMemory,
} from "@/lib/modules/memory/contract";
import { ago, columns, count, quote } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";
import { confirm } from "../input/confirm";
import { toNumber, toVersion } from "../input/flags";

interface Page {
  readonly limit: number;
  readonly offset: number;
}

interface Versioned {
  readonly version?: number;
}

export function addHistory(memory: Command): void {
  memory
    .command("history [key]")
    .description("list a note's versions; without a key, the deleted notes")
    .option("-n, --limit <n>", "how many", toNumber, 20)
    .option("--offset <n>", "how many to skip", toNumber, 0)
    .action(action(history));
  memory
    .command("diff <key>")
    .description("show what changed between two versions; by default, in the latest")
    .argument("[from]", "a version", toVersion)
    .argument("[to]", "a later one; else the latest", toVersion)
    .option("--version <n>", "the same as from", toVersion)
    .action(action(diff));
  memory
    .command("restore <key>")
    .description("bring back a deleted note, or the version before the current one")
    .option("--version <n>", "bring back this version", toVersion)
    .action(action(restore));
  memory
    .command("mv <old> <new>")
    .alias("rename")
    .description("give a note another key, keeping its history and mending links to it")
    .action(action(move));
  memory
    .command("purge <key>")
    .description("erase a note's past versions for good, as after a pasted secret; owner only")
    .option("--version <n>", "erase only this version", toVersion)
    .option("-y, --yes", "do not ask first")
    .action(action(purge));
}

async function history(cli: Cli, key: string | undefined, { limit, offset }: Page): Promise<void> {
  if (key === undefined) return showDeleted(cli, { limit, offset });

  const found = await cli.client.call(listMemoryHistory, { room: cli.room, key, limit, offset });
  const rows = found.entries.map(({ version, deleted, by, at, remark, excerpt }) => [
    deleted ? "deleted" : `v${version}`,
    by,
    ago(at),
    [remark && `(${remark})`, excerpt].filter(Boolean).join(" "),
  ]);
  const older = found.total - offset - rows.length;
  cli.show(found, [
    ...columns(rows),
    older > 0 && `(${older} older: add --offset ${offset + limit})`,
    found.total > 1 &&
      `To bring one back: ${cli.command(`memory restore ${quote(key)} --version N`)}`,
  ]);
}

async function showDeleted(cli: Cli, { limit, offset }: Page): Promise<void> {
  const notes = await cli.client.call(listDeleted, { room: cli.room, limit, offset });
  const rows = notes.map((note) => [
    note.key,
    `deleted by ${note.deleted_by}`,
    ago(note.deleted_at),
  ]);
  cli.show(notes, [
    ...columns(rows),
    rows.length === limit && `(there may be more: add --offset ${offset + limit})`,
    rows.length > 0 ? cli.next("memory restore KEY") : "No deleted notes.",
  ]);
}

async function diff(
  cli: Cli,
  key: string,
  from: number | undefined,
  to: number | undefined,
  { version }: Versioned,
): Promise<void> {
  const found = await cli.client.call(diffMemory, {
    room: cli.room,
    key,
    from: from ?? version,
    to,
  });
  const same =
    found.from === null ? "It is empty." : `Versions ${found.from} and ${found.to} say the same.`;
  cli.show(found, found.patch.trimEnd() || same);
}

async function restore(cli: Cli, key: string, { version }: Versioned): Promise<void> {
  const { room, handle } = cli;
  const memory = await cli.client.call(restoreMemory, { room, key, handle, version });
  cli.show(
    memory,
    memory.restored_version === memory.version
      ? `${key} is at version ${memory.version} already.`
      : `Restored version ${memory.restored_version} of ${key}, as version ${memory.version}.`,
  );
}

async function move(cli: Cli, key: string, to: string): Promise<void> {
  const memory = await cli.client.call(moveMemory, { room: cli.room, key, to, handle: cli.handle });
  const { mended } = memory;
  cli.show(memory, [
    `Moved ${key} to ${memory.key}.`,
    mended.length > 0 && `Mended the links in ${count(mended.length, "note")}.`,
  ]);
}

async function purge(
  cli: Cli,
  key: string,
  { version, yes }: Versioned & { yes?: boolean },
): Promise<void> {
  const which = version === undefined ? "every past version" : `version ${version}`;
  if (!yes) await confirm(`Erase ${which} of ${key} for good?`);

  const purged = await cli.client.call(purgeHistory, { room: cli.room, key, version });
  cli.show(purged, [
    `Erased ${count(purged.erased, "past version")} of ${key}.`,
    purged.current_version !== null &&
      `Version ${purged.current_version} is current, and stays. If it holds the secret, rewrite the note and purge again.`,
    "Earlier backups and exports still hold what was erased, so replace a secret that was in it.",
  ]);
}
