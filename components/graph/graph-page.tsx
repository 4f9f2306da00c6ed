"use client";

import type { ReactNode } from "react";
import { usePlace } from "@/components/hooks/use-place";
import { PageTitle } from "@/components/shell/page-title";
import { Empty, Loaded } from "@/components/ui/loaded";
import { countOf, formatNumber } from "@/components/ui/wording";
import type { GraphView } from "@/lib/modules/graph/contract";
import { GraphExplorer } from "./graph-explorer";
import { useGraph } from "./use-graph";

export function GraphPage(): ReactNode {
  const { room } = usePlace();
  const query = useGraph(room);
  return (
    <>
      <PageTitle>{`Graph · ${room}`}</PageTitle>
      <div className="mb-4 flex flex-wrap items-baseline gap-x-4">
        <h1 className="display text-4xl">Knowledge graph</h1>
        {query.data && <p className="text-sm text-faint">{describeSize(query.data)}</p>}
      </div>
      <Loaded query={query} what="the graph">
        {(graph) =>
          graph.nodes.length > 0 ? (
            <GraphExplorer room={room} graph={graph} />
          ) : (
            <Empty>
              Nothing to draw yet. The graph grows by itself from the room’s notes, messages and
              decisions.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

function describeSize({ nodes, edges, total_nodes: total, pending }: GraphView): string {
  const part = nodes.length < total ? `The ${formatNumber(nodes.length)} best connected of ` : "";
  const reading = pending > 0 ? ` · ${countOf(pending, "source")} still to be read` : "";
  return `${part}${countOf(total, "node")} · ${countOf(edges.length, "link")}${reading}`;
}
