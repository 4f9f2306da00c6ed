import type { Command } from "commander";
import { deleteMemory, getMemory, listMemories, writeMemories } from "@/lib/memory/operations";
import { action, type Cli } from "../cli";
import { UsageError } from "../errors";
import { commaList, toNumber } from "../input/flags";
import { parseJsonObject } from "../input/read-mapping";
import { readText, textOrInput } from "../input/read-text";
import { ago, columns, excerpt } from "../terminal/format";
import { printAside } from "../terminal/print";
import { reindex } from "./memory-reindex";
import { addSearch } from "./memory-search";

interface Base {
  readonly baseVersion?: number;
  readonly baseHash?: string;
}

interface SetOptions extends Base {
  readonly file?: string;
  readonly tags?: string[];
  readonly object?: boolean;
}

export function addTo(program: Command): void {
  const memory = program.command("memory").description("write, read and search a room's notes");
  withBaseFlags(memory.command("set <key> [value]"))
    .description("write a note, such as decisions/db; without a value, standard input")
    .option("-f, --file <path>", "take the value from a file")
    .option("-t, --tags <tag,tag>", "replace its tags", commaList)
    .option("--object", "the value is a JSON object")
    .action(action(set));
  memory
    .command("get <key>")
    .description("print a note; --json adds its version and hash")
    .action(action(get));
  memory
    .command("ls [prefix]")
    .alias("list")
    .description("list notes, newest first")
    .option("-n, --limit <n>", "how many", toNumber, 50)
    .option("--offset <n>", "how many to skip", toNumber, 0)
    .action(action(list));
  addSearch(memory);
  withBaseFlags(memory.command("rm <key>"))
    .alias("delete")
    .description("delete a note and its file")
    .action(action(remove));
  memory.command("reindex").description("read the room's files again").action(action(reindex));
}

function withBaseFlags(command: Command): Command {
  return command
    .option("--base-version <n>", "refuse unless it is still at this version; 0 is new", toNumber)
    .option("--base-hash <hash>", "refuse unless it still has this content_hash");
}

async function set(
  cli: Cli,
  key: string,
  value: string | undefined,
  { file, tags, object, baseVersion, baseHash }: SetOptions,
): Promise<void> {
  if (file && value !== undefined) throw new UsageError("Give a value or --file, not both.");
  const { room } = cli;
  const text = file ? await readText(file) : await textOrInput(value, "value");
  const item = {
    key,
    value: object ? parseJsonObject(text, "The value") : text,
    created_by: cli.handle,
    tags,
    base_version: baseVersion,
    base_hash: baseHash,
  };
  const [memory] = await cli.client.call(writeMemories, { room, items: [item] });
  if (memory?.warning) printAside(`warning: ${memory.warning}`);
  if (memory) cli.show(memory, `Saved ${memory.key} (version ${memory.version}) in ${room}.`);
}

async function get(cli: Cli, key: string): Promise<void> {
  const memory = await cli.client.call(getMemory, { room: cli.room, key });
  if (memory.warning) printAside(`warning: ${memory.warning}`);
  cli.show(memory, memory.content_text);
}

async function list(
  cli: Cli,
  prefix: string | undefined,
  { limit, offset }: { limit: number; offset: number },
): Promise<void> {
  const memories = await cli.client.call(listMemories, { room: cli.room, prefix, limit, offset });
  const rows = memories.map((memory) => [
    memory.key,
    `v${memory.version}`,
    memory.updated_by,
    ago(memory.updated_at),
    excerpt(memory.title ?? memory.content_text),
  ]);
  const where = prefix ? `under ${prefix}` : "here";
  cli.show(memories, [
    ...columns(rows),
    rows.length === 0 && `No notes ${where}. ${cli.next("memory set KEY TEXT")}`,
    rows.length === limit && `(there may be more: add --offset ${offset + limit})`,
  ]);
}

async function remove(cli: Cli, key: string, { baseVersion, baseHash }: Base): Promise<void> {
  const base = { base_version: baseVersion, base_hash: baseHash };
  await cli.client.call(deleteMemory, { room: cli.room, key, handle: cli.handle, ...base });
  cli.show({ deleted: key }, `Deleted ${key}.`);
}
