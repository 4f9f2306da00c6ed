import type { Command } from "commander";
import {
  addAlliance,
  getAllianceCode,
  HANDSHAKE_TOOLS,
  listAlliances,
  listNodes,
  type NewAlliance,
  type NodeView,
  removeAlliance,
  removeNode,
  rotateAllianceCode,
} from "@/lib/modules/node/contract";
import { columns, count, excerpt } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";
import { confirm } from "../input/confirm";
import { toNumber } from "../input/flags";

type AddFlags = Omit<NewAlliance, "id" | "ends_at"> & { readonly ends?: string };

export function addTo(program: Command): void {
  const alliance = program.command("alliance").description("pools of apps that offer tools");
  alliance.command("ls").alias("list").description("list the alliances").action(action(list));
  alliance
    .command("add <id>")
    .description("add an alliance, and print its check-in code")
    .option("--name <text>", "else the id")
    .option("--kicker <text>", "a word or two above the name")
    .option("--blurb <text>", "what it is for")
    .option("--meta <text>", "a line of small print")
    .option("--href <url>", "its own site")
    .option("--ends <time>", "when joining closes, such as 2030-05-17T18:00:00Z")
    .action(action(add));
  alliance
    .command("code <id>")
    .description("print an alliance's check-in code")
    .option("--rotate", "replace it first")
    .action(action(code));
  alliance
    .command("pool <id> [words...]")
    .description("list or search an alliance's nodes and their tools")
    .option("-n, --limit <n>", "how many", toNumber, 50)
    .option("--offset <n>", "how many to skip", toNumber, 0)
    .action(action(pool));
  alliance
    .command("rm <id>")
    .description("remove an alliance with its pool, or one node")
    .option("--node <id>", "only this node")
    .action(action(remove));
}

async function list(cli: Cli): Promise<void> {
  const { alliances } = await cli.client.call(listAlliances, {});
  const rows = alliances.map(({ id, name, live, nodes }) => [
    id,
    name,
    live ? "live" : "ended",
    count(nodes, "node"),
  ]);
  const none = "No alliances. Next: mycelium alliance add ID";
  cli.show(alliances, rows.length > 0 ? columns(rows) : none);
}

async function add(cli: Cli, id: string, flags: AddFlags): Promise<void> {
  const { name, kicker, blurb, meta, href, ends: ends_at } = flags;
  const added = await cli.client.call(addAlliance, {
    id,
    name,
    kicker,
    blurb,
    meta,
    href,
    ends_at,
  });
  cli.show(added, [
    `Added ${added.id}. Its check-in code is ${added.code}`,
    `Builders join at ${cli.url}/alliances`,
  ]);
}

async function code(cli: Cli, alliance: string, { rotate }: { rotate?: boolean }): Promise<void> {
  const result = await cli.client.call(rotate ? rotateAllianceCode : getAllianceCode, { alliance });
  cli.show(result, result.code);
}

async function pool(
  cli: Cli,
  alliance: string,
  words: string[],
  { limit, offset }: { limit: number; offset: number },
): Promise<void> {
  const found = await cli.client.call(listNodes, {
    alliance,
    query: words.join(" "),
    limit,
    offset,
  });
  const shown = offset + found.nodes.length;
  cli.show(found, [
    ...found.nodes.flatMap(describeNode),
    found.total === 0 && (words.length > 0 ? "No node has all those words." : "The pool is empty."),
    shown < found.total && `${found.total - shown} more. Add --offset ${shown}`,
  ]);
}

function describeNode({ id, app, origin, capabilities }: NodeView): string[] {
  const rows = capabilities
    .filter(({ name }) => !HANDSHAKE_TOOLS.includes(name))
    .map(({ name, description }) => [name, excerpt(description ?? "")]);
  return [`${app}  ${origin}  ${id}`, ...columns(rows).map((row) => `  ${row}`)];
}

async function remove(cli: Cli, alliance: string, { node }: { node?: string }): Promise<void> {
  if (node === undefined) {
    await confirm(`Remove ${alliance} and every node in its pool?`);
    await cli.client.call(removeAlliance, { alliance });
  } else {
    await cli.client.call(removeNode, { alliance, node });
  }
  cli.show({ removed: node ?? alliance }, `Removed ${node ?? alliance}.`);
}
