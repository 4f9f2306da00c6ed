import { Search } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { isRefusal } from "@/components/data/client";
import { Empty, Loaded } from "@/components/ui/loaded";
import type { GraphView, NodeKind } from "@/lib/modules/graph/contract";
import { chooseNode, useChosenNode } from "./chosen-node";
import { GraphCanvas } from "./graph-canvas";
import { Legend } from "./kind-mark";
import { BackToList, NodeDetails } from "./node-details";
import { NodeList } from "./node-list";
import { useMatches, useNeighbourhood } from "./use-graph";

const LIST_TITLES: Record<NodeKind, string> = {
  concept: "Concepts",
  memory: "Memories",
  agent: "Agents",
  message: "Messages",
  reference: "References",
};

export function GraphExplorer({ room, graph }: { room: string; graph: GraphView }): ReactNode {
  const [text, setText] = useState("");
  const search = useRef<HTMLInputElement>(null);
  const chosen = useChosenNode();
  const around = useNeighbourhood(room, chosen);
  const matches = useMatches(room, graph.nodes, text);
  const matchIds = useMemo(() => matches && new Set(matches.map(({ id }) => id)), [matches]);
  const chosenId = around.data?.nodes[0]?.id ?? chosen;
  const isLeftOut = !graph.nodes.some(({ id }) => id === chosenId);
  const drawn = (isLeftOut && around.data) || graph;

  return (
    <div className="grid grid-cols-1 gap-x-8 gap-y-4 lg:grid-cols-[minmax(0,1fr)_21rem] lg:grid-rows-[auto_1fr]">
      <form
        role="search"
        className="relative lg:col-start-2"
        onSubmit={(event) => {
          event.preventDefault();
          chooseNode(matches?.[0]?.id);
        }}
      >
        <Search className="pointer-events-none absolute top-1/2 left-3.5 -translate-y-1/2 text-faint" />
        <input
          ref={search}
          type="search"
          aria-label="Search the graph"
          placeholder="Find by name or meaning"
          maxLength={1000}
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            chooseNode(undefined);
          }}
          className="field rounded-full pl-10"
        />
      </form>
      <div className="grid grid-cols-1 gap-2.5 lg:col-start-1 lg:row-span-2 lg:row-start-1">
        <GraphCanvas graph={drawn} chosen={chosenId} matches={matchIds} />
        <Legend nodes={drawn.nodes} />
      </div>
      <div key={chosen} className="relative lg:col-start-2 lg:h-0 lg:min-h-full lg:overflow-y-auto">
        {chosen === undefined ? (
          <Listing graph={graph} matches={matches} />
        ) : (
          <>
            <BackToList onBack={() => search.current?.focus()} />
            {isRefusal(around.error, 404) ? (
              <Empty>That is no longer in the graph.</Empty>
            ) : (
              <Loaded query={around} what="the node">
                {(view) =>
                  view.nodes[0] && <NodeDetails room={room} node={view.nodes[0]} around={view} />
                }
              </Loaded>
            )}
          </>
        )}
      </div>
    </div>
  );
}

function Listing({
  graph,
  matches,
}: {
  graph: GraphView;
  matches?: GraphView["nodes"];
}): ReactNode {
  if (!matches) {
    return Object.entries(LIST_TITLES).map(([kind, title]) => {
      const nodes = graph.nodes.filter((node) => node.kind === kind);
      return nodes.length > 0 && <NodeList key={kind} title={title} nodes={nodes} />;
    });
  }
  if (matches.length === 0) return <Empty>Nothing matches. Try other words.</Empty>;
  return <NodeList title="Matches" nodes={matches} />;
}
