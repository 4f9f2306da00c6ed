import type { Command } from "commander";
import { printAside } from "@/lib/agent-clients/print";
import {
  describeEdges,
  getGraph,
  getGraphPath,
  type GraphEdge,
  type GraphNode,
  type GraphView,
  nameOf,
  queryGraph,
  rebuildGraph,
} from "@/lib/modules/graph/contract";
import { columns, count, quote } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";
import { toNumber } from "../input/flags";

const MAIN_CONCEPTS = 20;
const MAX_RELATIONS = 40;

export function addTo(program: Command): void {
  const graph = program.command("graph").description("see how the room's knowledge connects");
  graph
    .command("query <intent...>")
    .description("find concepts by meaning, with what they are linked to")
    .option("-n, --limit <n>", "how many", toNumber, 5)
    .action(action(query));
  graph
    .command("show [concept...]")
    .description("the main concepts, or what surrounds one concept or note")
    .option("--depth <n>", "how many links to follow", toNumber, 1)
    .action(action(show));
  graph
    .command("path <from> <to>")
    .description("a shortest chain of links between two concepts or notes")
    .action(action(path));
  graph
    .command("rebuild")
    .description("read the room's notes and messages again")
    .action(action(rebuild));
}

async function query(cli: Cli, words: string[], { limit }: { limit: number }): Promise<void> {
  const found = await cli.client.call(queryGraph, {
    room: cli.room,
    intent: words.join(" "),
    limit,
  });
  notePending(found);
  const [best] = found.concepts;
  cli.show(found, [
    ...found.concepts.flatMap((node) => {
      const edges = found.edges.filter(({ from, to }) => from === node.id || to === node.id);
      const relations = describeEdges(found.nodes, edges).map((line) => `  ${line}`);
      return [`${nameOf(node)}  (${node.kind}, ${node.score.toFixed(2)})`, ...relations];
    }),
    best ? nextShow(cli, best) : `Nothing found. Try other words, or: ${cli.command("graph show")}`,
  ]);
}

async function show(cli: Cli, words: string[], { depth }: { depth: number }): Promise<void> {
  const concept = words.length > 0 ? words.join(" ") : undefined;
  const view = await cli.client.call(getGraph, { room: cli.room, concept, depth });
  notePending(view);
  const [first] = view.nodes;
  if (!first) {
    return cli.show(view, ["The graph is empty. It grows from the room's notes and messages."]);
  }
  if (concept !== undefined) {
    const heading = `${nameOf(first)}  (${first.kind}, ${count(first.degree, "link")})`;
    return cli.show(view, [heading, ...listRelations(view.nodes, view.edges)]);
  }

  const concepts = view.nodes.filter(({ kind }) => kind === "concept").slice(0, MAIN_CONCEPTS);
  const stated = view.edges.filter(({ relation }) => relation !== "mentions");
  cli.show(view, [
    `${count(view.total_nodes, "node")}, ${count(view.edges.length, "link")}`,
    ...columns(concepts.map(({ label, degree }) => [label, count(degree, "link")])),
    ...listRelations(view.nodes, stated),
    nextShow(cli, concepts[0] ?? first),
  ]);
}

async function path(cli: Cli, from: string, to: string): Promise<void> {
  const view = await cli.client.call(getGraphPath, { room: cli.room, from, to });
  notePending(view);
  const none = view.found ? "Those are the same node." : `Nothing connects ${from} to ${to}.`;
  cli.show(view, view.edges.length > 0 ? describeEdges(view.nodes, view.edges) : [none]);
}

async function rebuild(cli: Cli): Promise<void> {
  const built = await cli.client.call(rebuildGraph, { room: cli.room });
  notePending(built);
  cli.show(built, [`Rebuilt: ${count(built.nodes, "node")}, ${count(built.edges, "link")}.`]);
}

function listRelations(nodes: readonly GraphNode[], edges: readonly GraphEdge[]): string[] {
  const lines = describeEdges(nodes, edges.slice(0, MAX_RELATIONS)).map((line) => `  ${line}`);
  const leftOut = edges.length - lines.length;
  return leftOut > 0 ? [...lines, `  … and ${leftOut} more, which --json shows`] : lines;
}

function nextShow(cli: Cli, node: GraphNode): string {
  return cli.next(`graph show ${quote(node.kind === "message" ? node.id : nameOf(node))}`);
}

function notePending({ pending }: Pick<GraphView, "pending">): void {
  if (pending > 0) printAside(`notice: ${count(pending, "source")} still to be read.`);
}
