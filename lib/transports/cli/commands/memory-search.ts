import { type Command, InvalidArgumentError, Option } from "commander";
import { UsageError } from "@/lib/agent-clients/errors";
import { printAside } from "@/lib/agent-clients/print";
import { describeSuccessor } from "@/lib/modules/memory/contract";
import { roomNameOf } from "@/lib/modules/rooms/contract";
import {
  type Found,
  foundNote,
  searchHall,
  type SearchKind,
  searchKindSchema,
  searchMemories,
  type SearchMode,
  searchModeSchema,
} from "@/lib/modules/search/contract";
import { ago, excerpt, quote } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";
import { commaList, toNumber } from "../input/flags";

interface SearchOptions {
  readonly limit: number;
  readonly prefix?: string;
  readonly tags?: string[];
  readonly minSimilarity?: number;
  readonly mode?: SearchMode;
  readonly in?: SearchKind[];
  readonly allRooms?: boolean;
}

const WEAK_SHOWN = 3;

export function addSearch(memory: Command): void {
  // The common flag keeps only its last value, and this command takes them all.
  const rooms: string[] = [];
  memory.on("option:room", (room: string) => rooms.push(room));
  memory
    .command("search <query...>")
    .description("find notes by meaning and by keyword; repeat -r for several rooms")
    .option("--in <notes,messages,tasks>", "what to search; notes unless given", toKinds)
    .option("--all-rooms", "search every room that you may read")
    .option("-n, --limit <n>", "how many", toNumber, 5)
    .option("--prefix <prefix>", "only keys that start with this, such as decisions/")
    .option("-t, --tags <tag,tag>", "only notes with all of these tags", commaList)
    .option("--min-similarity <cosine>", "drop results with less", toNumber)
    .addOption(new Option("--mode <mode>", "how to rank").choices(searchModeSchema.options))
    .on("option:room", (room: string) => rooms.push(room))
    .action(
      action((cli, words: string[], options: SearchOptions) => search(cli, words, rooms, options)),
    );
}

function toKinds(text: string, earlier: SearchKind[] = []): SearchKind[] {
  const kinds = searchKindSchema.array().min(1).safeParse(commaList(text, earlier));
  if (kinds.success) return kinds.data;
  throw new InvalidArgumentError(`Choose among ${searchKindSchema.options.join(", ")}.`);
}

async function search(
  cli: Cli,
  words: string[],
  named: string[],
  options: SearchOptions,
): Promise<void> {
  const {
    limit,
    prefix,
    tags: tags_filter,
    minSimilarity: min_similarity,
    mode,
    allRooms,
  } = options;
  if (allRooms && named.length > 0) throw new UsageError("Give -r or --all-rooms, not both.");

  const request = { query: words.join(" "), limit, prefix, tags_filter, min_similarity, mode };
  const rooms = allRooms ? undefined : named.length > 0 ? named : [cli.room];
  const isWide = rooms?.length !== 1;
  const answer =
    isWide || options.in?.some((kind) => kind !== "notes")
      ? await cli.client.call(searchHall, { ...request, rooms, in: options.in })
      : await cli.client.call(searchMemories, { ...request, room: cli.room });
  if (answer.notice) printAside(`notice: ${answer.notice}`);

  const results = answer.results.map((result) => ("memory" in result ? foundNote(result) : result));
  const [best] = results;
  const advice = `Try other words, or ${options.in ? cli.command("memory ls") : "--in messages,tasks"}`;
  if (!best) return cli.show(answer, `Nothing found. ${advice}`);

  if (answer.weak) {
    const closest = results.slice(0, WEAK_SHOWN).map((result) => `  ${nameOf(result, isWide)}`);
    return cli.show(answer, [`Nothing matches well. ${advice}`, "The closest:", ...closest]);
  }
  if (!options.prefix && results.every((result) => result.weak || isPlanFile(result))) {
    const names = results.filter(isPlanFile).map((result) => nameOf(result, isWide));
    if (names.length > 0)
      return cli.show(answer, `No notes on that, only the tasks themselves (${names.join(", ")}).`);
  }

  cli.show(answer, [
    ...results.flatMap((result) => [
      `${nameOf(result, isWide)}  (${result.score.toFixed(2)}${result.weak ? ", weak" : ""})`,
      (result === best || !(result.weak || isOwnRecord(result))) &&
        `  ${excerpt(result.snippet, 240)}`,
    ]),
    nextStep(cli, best, isWide),
  ]);
}

/** Beside its decision, an episode or a prior has nothing to add that is worth an agent's tokens. */
function isOwnRecord({ kind, id }: Found): boolean {
  return kind === "note" && /^(log\/episodes|l9\/rule_update)\//.test(id);
}

function isPlanFile({ kind, id }: Found): boolean {
  return kind === "note" && id.startsWith("plan/");
}

function nameOf(found: Found, showsRoom: boolean): string {
  const { kind, id, by, at, state, room_name } = found;
  const successor = describeSuccessor(found);
  const name = {
    note: successor ? `${id} [${successor}]` : id,
    message: `message from ${by}, ${at && ago(at)}`,
    task: `task ${id}, ${[state, by].filter(Boolean).join(" by ")}`,
  }[kind];
  return excerpt(showsRoom ? `${room_name}: ${name}` : name, 1200);
}

function nextStep(cli: Cli, { kind, id, at, room_name }: Found, namesRoom: boolean): string {
  const words = {
    note: `memory get ${quote(id)}`,
    message: `room messages --since ${at}`,
    task: `plan task show ${quote(id)}`,
  }[kind];
  return namesRoom ? `Next: mycelium ${words} -r ${quote(roomNameOf(room_name))}` : cli.next(words);
}
