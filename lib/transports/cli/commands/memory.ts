import type { Command } from "commander";
import { UsageError } from "@/lib/agent-clients/errors";
import { printable, printAside } from "@/lib/agent-clients/print";

import {
  deleteMemory,
  describeSuccessor,
  getMemory,
  listMemories,
  reindexRoom,
  writeMemories,
} from "@/lib/modules/memory/contract";

import { ago, columns, count, excerpt, quote } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";
import { commaList, repeated, toNumber, toVersion } from "../input/flags";
import { parseJsonObject } from "../input/read-mapping";
import { readText, textOrInput } from "../input/read-text";
import { describeSearch } from "../views/describe-search";
import { addHistory } from "./memory-history";
import { addSearch } from "./memory-search";

interface Base {
  readonly baseVersion?: number;
  readonly baseHash?: string;
}

interface SetOptions extends Base {
  readonly file?: string;
  readonly tags?: string[];
  readonly object?: boolean;
  readonly supersedes?: string[];
}

export function addTo(program: Command): void {
  const memory = program.command("memory").description("write, read and search a room's notes");
  withBaseFlags(memory.command("set <key> [value]"))
    .description("write a note, such as decisions/db; without a value, standard input")
    .option("-f, --file <path>", "take the value from a file")
    .option("-t, --tags <tag,tag>", "replace its tags", commaList)
    .option("--object", "the value is a JSON object")
    .option("--supersedes <key>", "mark that note as replaced by this one; repeatable", repeated)
    .action(action(set));
  memory
    .command("get <key>")
    .description("print a note; --json adds its version and hash")
    .option("--version <n>", "an earlier version", toVersion)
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
  addHistory(memory);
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
  { file, tags, object, supersedes, baseVersion, baseHash }: SetOptions,
): Promise<void> {
  if (file && value !== undefined) throw new UsageError("Give a value or --file, not both.");
  const { room } = cli;
  const text = file ? await readText(file) : await textOrInput(value, "value");
  const item = {
    key,
    value: object ? parseJsonObject(text, "The value") : text,
    created_by: cli.handle,
    tags,
    supersedes,
    base_version: baseVersion,
    base_hash: baseHash,
  };
  const [memory] = await cli.client.call(writeMemories, { room, items: [item] });
  if (memory?.warning) printAside(`warning: ${memory.warning}`);
  if (!memory) return;
  cli.show(memory, [
    `Saved ${memory.key} (version ${memory.version}) in ${room}.`,
    supersedes && `It supersedes ${supersedes.join(", ")}.`,
    memory.superseded && `It is still ${describeSuccessor(memory)}.`,
  ]);
}

async function get(cli: Cli, key: string, { version }: { version?: number }): Promise<void> {
  const memory = await cli.client.call(getMemory, { room: cli.room, key, version });
  if (memory.warning) printAside(`warning: ${memory.warning}`);
  if (memory.superseded) printAside(`warning: ${key} is ${describeSuccessor(memory)}.`);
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
    memory.superseded
      ? `[${describeSuccessor(memory)}]`
      : excerpt(memory.title ?? memory.content_text),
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
  cli.show(
    { deleted: key },
    `Deleted ${key}. To undo: ${cli.command(`memory restore ${quote(key)}`)}`,
  );
}

const HEALTH_EVERY_MS = 500;

async function reindex(cli: Cli): Promise<void> {
  const { room } = cli;
  const progress = new Progress();
  const finished = new AbortController();
  // Progress is a courtesy: if it cannot be had, the call below says why.
  void showProgress(cli, room, progress, finished.signal).catch(() => undefined);

  const report = await cli.client.call(reindexRoom, { room }).finally(() => {
    finished.abort();
    progress.end();
  });
  printAside(report.warnings.map(({ file, message }) => `warning: ${file}: ${message}`));
  const { getHealth } = await loadHostContract();
  const health = await cli.unnamedClient.call(getHealth, {});
  const isBehind = health.embeddings !== "ready" || health.index_pending > 0;
  const { indexed, skipped, pruned, errors } = report;
  cli.show(report, [
    `Read ${count(indexed + skipped, "file")}: ${indexed} new or changed, ${skipped} up to date; ${pruned} gone, ${count(errors, "error")}.`,
    isBehind && describeSearch(health),
    cli.next("memory search WORDS"),
  ]);
}

async function showProgress(
  cli: Cli,
  room: string,
  progress: Progress,
  signal: AbortSignal,
): Promise<void> {
  const { followStream } = await import("@/lib/transports/client/follow-stream");
  const { streamRoom } = await loadHostContract();
  const reading = followStream(
    cli.unnamedClient,
    streamRoom,
    { room },
    {
      signal,
      onItem: (item) => {
        if (!("type" in item) || item.type !== "index_progress") return;
        progress.update(`Reading files: ${item.done} of ${item.total}`);
      },
    },
  );
  await Promise.all([reading, showEmbedding(cli, progress, signal)]);
}

async function showEmbedding(cli: Cli, progress: Progress, signal: AbortSignal): Promise<void> {
  const { getHealth } = await loadHostContract();
  const { setInterval } = process.getBuiltinModule("node:timers/promises");
  for await (const options of setInterval(HEALTH_EVERY_MS, { signal }, { signal })) {
    const health = await cli.unnamedClient.call(getHealth, {}, options);
    if (health.download || health.index_pending > 0) progress.update(describeSearch(health));
  }
}

/** It brings every module's schemas, which would add half to the time of each `memory` command. */
const loadHostContract = () => import("@/lib/host/contract");

const LOG_EVERY_MS = 2000;
const CLEAR_LINE = "\r\x1b[K";

/** One line that is rewritten on a terminal, and a line now and then anywhere else. */
class Progress {
  private loggedAt = -Infinity;
  private last = "";

  update(text: string): void {
    if (text === this.last) return;
    if (process.stderr.isTTY) {
      process.stderr.write(CLEAR_LINE + printable(text));
    } else {
      if (performance.now() - this.loggedAt < LOG_EVERY_MS) return;
      this.loggedAt = performance.now();
      // Read after the result, as in an agent's shell, a bare line would pass for the latest news.
      printAside(`progress: ${text}`);
    }
    this.last = text;
  }

  end(): void {
    if (process.stderr.isTTY && this.last) process.stderr.write(CLEAR_LINE);
  }
}
