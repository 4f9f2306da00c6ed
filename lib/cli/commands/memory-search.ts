import { type Command, Option } from "commander";
import {
  searchMemories,
  type SearchMode,
  searchModeSchema,
  type SearchResult,
} from "@/lib/search/operations";
import { action, type Cli } from "../cli";
import { commaList, toNumber } from "../input/flags";
import { excerpt, quote } from "../terminal/format";
import { printAside } from "../terminal/print";

interface SearchOptions {
  readonly limit: number;
  readonly prefix?: string;
  readonly tags?: string[];
  readonly minSimilarity?: number;
  readonly mode?: SearchMode;
}

export function addSearch(memory: Command): void {
  memory
    .command("search <query...>")
    .description("find notes by meaning and by keyword")
    .option("-n, --limit <n>", "how many", toNumber, 5)
    .option("--prefix <prefix>", "only keys that start with this, such as decisions/")
    .option("-t, --tags <tag,tag>", "only notes with all of these tags", commaList)
    .option("--min-similarity <cosine>", "drop results with less", toNumber)
    .addOption(new Option("--mode <mode>", "how to rank").choices(searchModeSchema.options))
    .action(action(search));
}

async function search(cli: Cli, words: string[], options: SearchOptions): Promise<void> {
  const found = await cli.client.call(searchMemories, {
    room: cli.room,
    query: words.join(" "),
    limit: options.limit,
    prefix: options.prefix,
    tags_filter: options.tags,
    min_similarity: options.minSimilarity,
    mode: options.mode,
  });
  if (found.notice) printAside(`notice: ${found.notice}`);

  const best = found.results[0];
  cli.show(found, [
    ...found.results.flatMap(describeResult),
    best
      ? cli.next(`memory get ${quote(best.memory.key)}`)
      : `Nothing found. Try other words, or: ${cli.command("memory ls")}`,
  ]);
}

function describeResult({ memory, score, snippet }: SearchResult): string[] {
  return [`${memory.key}  (${score.toFixed(2)})`, `  ${excerpt(snippet, 240)}`];
}
