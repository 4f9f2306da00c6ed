import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { operationQuery } from "@/components/data/operation-query";
import { getGraph, type GraphNode, type GraphView, queryGraph } from "@/lib/modules/graph/contract";
import { useRefreshOnWrites } from "./use-refresh-on-writes";

const MAX_DRAWN = 2500;
const TYPING_PAUSE_MS = 300;

/** Writes are heard only while the graph is shown, so no answer is kept for a later visit. */
const UNKEPT = { gcTime: 0 };

export function useGraph(room: string): UseQueryResult<GraphView> {
  useRefreshOnWrites(room);
  return useQuery({
    ...operationQuery(getGraph, { room, limit: MAX_DRAWN }),
    ...UNKEPT,
    // A backlog shrinks, and an event expires, unannounced.
    refetchInterval: ({ state }) => (state.data?.pending ? 2000 : 60_000),
  });
}

/** From the server, since a large room has nodes and edges that are not drawn. */
export function useNeighbourhood(room: string, id: string | undefined): UseQueryResult<GraphView> {
  // Without any `concept`, the key would be the whole graph's, and so would the data.
  const query = operationQuery(getGraph, { room, concept: id ?? "", limit: MAX_DRAWN });
  return useQuery({ ...query, ...UNKEPT, enabled: id !== undefined });
}

/** Nodes whose name has the words, at once, and then those that are close in meaning. */
export function useMatches(
  room: string,
  nodes: readonly GraphNode[],
  text: string,
): GraphNode[] | undefined {
  const typed = text.trim().toLowerCase();
  const [intent, setIntent] = useState("");
  useEffect(() => {
    const pause = setTimeout(() => setIntent(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(pause);
  }, [typed]);
  const query = useQuery({
    ...operationQuery(queryGraph, { room, intent }),
    ...UNKEPT,
    enabled: intent !== "",
  });
  const related = intent === typed ? query.data?.concepts : undefined;

  return useMemo(() => {
    if (typed === "") return undefined;
    const words = typed.split(/\s+/);
    const named = nodes.filter(({ id, kind, label }) => {
      const name = `${label} ${kind === "memory" ? id.slice("memory:".length) : ""}`.toLowerCase();
      return words.every((word) => name.includes(word));
    });
    const isExact = ({ label }: GraphNode): number => Number(label.toLowerCase() === typed);
    named.sort((a, b) => isExact(b) - isExact(a));
    return [...new Map([...named, ...(related ?? [])].map((node) => [node.id, node])).values()];
  }, [nodes, typed, related]);
}
