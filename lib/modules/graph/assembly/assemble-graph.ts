import type { Source } from "@/lib/modules/llm/contract";
import { giveWay, inTurns } from "@/lib/platform/turns";
import { concept, type ReadSource, type Statement } from "../facts";
import type { Graph } from "../walk-graph";
import { MentionChooser } from "./choose-mentions";
import { GraphBuilder, type Link, linkOf } from "./graph-builder";
import { nodeOf, TargetResolver } from "./resolve-target";

/** Every message has these, so they alone do not earn it a place in the graph. */
const ADDRESSING = ["sent", "sent_to"];

/** What one source adds to the graph, and what that was worked out from. */
interface Contribution {
  readonly resolver: TargetResolver;
  readonly mentions: readonly string[];
  /** Absent for a message that says nothing. */
  readonly links?: readonly Link[];
}

/**
 * Assembles one room's graph again and again. The graph depends on the sources alone, whatever their
 * order or history, but work on a source that is the same object as last time is not done again.
 */
export class GraphAssembler {
  private readonly chooser = new MentionChooser();
  private readonly contributions = new WeakMap<ReadSource, Contribution>();
  private resolver = new TargetResolver([]);
  private last?: { readonly parts: readonly Contribution["links"][]; readonly graph: Graph };

  /** It yields, so that requests go on. Calls must not overlap. */
  async assemble(unordered: readonly ReadSource[]): Promise<Graph> {
    const [memories = [], messages = []] = ["memory", "message"].map((wanted) =>
      unordered.filter(({ type }) => type === wanted).sort((a, b) => (a.ref < b.ref ? -1 : 1)),
    );
    await giveWay();
    if (!isSameList(memories, this.resolver.memories)) this.resolver = new TargetResolver(memories);
    this.resolver.setMessages(messages);

    const sources = [...memories, ...messages];
    const mentions = await this.chooser.choose(sources);
    const linked = new Map<ReadSource, readonly Link[]>();
    await inTurns(sources, (source) => {
      const { links } = this.contributionOf(source, mentions.get(source) ?? []);
      if (links) linked.set(source, links);
    });

    const parts = [...linked.values()];
    if (this.last && isSameList(parts, this.last.parts)) return this.last.graph;

    const builder = new GraphBuilder();
    await inTurns(linked, ([source, links]) => {
      builder.add(nodeOf(source), links, { type: source.type, ref: source.ref });
    });
    this.last = { parts, graph: await builder.build() };
    return this.last.graph;
  }

  private contributionOf(source: ReadSource, mentions: readonly string[]): Contribution {
    const { resolver } = this;
    const known = this.contributions.get(source);
    const isCurrent =
      known?.resolver === resolver && isSameList(known.mentions, mentions) && !citesMessage(source);
    if (isCurrent) return known;

    const resolve = (statements: readonly Statement[], foundBy: Source): Link[] =>
      statements.flatMap(({ relation, ...ends }) => {
        const [from, to] = [resolver.resolve(ends.from, source), resolver.resolve(ends.to, source)];
        return from && to ? linkOf(from, relation, to, foundBy) : [];
      });
    const mentioned = mentions.map((label) => ({ relation: "mentions", to: concept(label) }));
    const links = [
      ...resolve([...mentioned, ...source.facts.statements], "rules"),
      ...resolve(source.extracted ?? [], "model"),
    ];

    const isIdle =
      source.type === "message" && links.every(({ relation }) => ADDRESSING.includes(relation));
    const contribution = { resolver, mentions, links: isIdle ? undefined : links };
    this.contributions.set(source, contribution);
    return contribution;
  }
}

/** Such a source depends on which messages there are, and they change all the time. */
function citesMessage({ facts }: ReadSource): boolean {
  return facts.statements.some(({ to }) => to?.kind === "message");
}

function isSameList<Item>(one: readonly Item[], other: readonly Item[]): boolean {
  return one.length === other.length && one.every((item, at) => item === other[at]);
}
