import type { Source } from "@/lib/model/stage";
import type { ReadSource, Statement } from "../facts";
import type { Graph } from "../room-graph";
import { chooseMentions } from "./choose-mentions";
import { GraphBuilder } from "./graph-builder";
import { inTurns } from "../in-turns";
import { nodeOf, TargetResolver } from "./resolve-target";

/** Every message has these, so they alone do not earn it a place in the graph. */
const ADDRESSING = ["sent", "sent_to"];

/** The graph of these sources, whatever order they come in. It yields, so that requests go on. */
export async function assembleGraph(unordered: readonly ReadSource[]): Promise<Graph> {
  const sources = unordered.toSorted((a, b) => (a.type + a.ref < b.type + b.ref ? -1 : 1));
  const resolver = new TargetResolver(sources);
  const mentions = await chooseMentions(sources);
  const builder = new GraphBuilder();

  for await (const source of inTurns(sources)) {
    const resolve = (statements: readonly Statement[], foundBy: Source) =>
      statements.flatMap(({ relation, ...ends }) => {
        const [from, to] = [resolver.resolve(ends.from, source), resolver.resolve(ends.to, source)];
        return from && to ? { from, relation, to, foundBy } : [];
      });
    const edges = [
      ...resolve(mentions.get(source) ?? [], "rules"),
      ...resolve(source.facts.statements, "rules"),
      ...resolve(source.extracted ?? [], "model"),
    ];
    const saysSomething = edges.some(({ relation }) => !ADDRESSING.includes(relation));
    if (source.type === "message" && !saysSomething) continue;

    const citation = { type: source.type, ref: source.ref };
    builder.addNode(nodeOf(source), citation);
    for (const { from, relation, to, foundBy } of edges) {
      builder.addEdge(from, relation, to, citation, foundBy);
    }
  }
  return builder.build();
}
