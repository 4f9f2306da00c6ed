import { type ReactNode, useState } from "react";
import { Empty, Loaded, LoadMore } from "@/components/ui/loaded";
import { Section } from "@/components/ui/section";
import type { AllianceView } from "@/lib/modules/node/contract";
import { NodeCard } from "./node-card";
import { usePool } from "./use-alliances";

interface Props {
  readonly alliances: readonly AllianceView[];
  readonly joinedId?: string;
}

export function Pool({ alliances, joinedId }: Props): ReactNode {
  const [chosenId, setChosenId] = useState(joinedId);
  const [query, setQuery] = useState("");
  const shown = alliances.find(({ id }) => id === chosenId) ?? alliances[0];
  if (!shown) return null;

  return (
    <Section title="The pool" count={shown.nodes}>
      <div className="mb-4 grid grid-cols-1 gap-2 sm:grid-cols-[14rem_minmax(0,1fr)]">
        <select
          aria-label="Whose pool"
          className="field"
          value={shown.id}
          onChange={({ target }) => setChosenId(target.value)}
        >
          {alliances.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
        <input
          type="search"
          aria-label="Search the pool"
          placeholder="Search tools, apps and what they do"
          maxLength={200}
          className="field"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
      </div>
      <Nodes key={shown.id} alliance={shown.id} query={query.trim()} />
    </Section>
  );
}

function Nodes({ alliance, query }: { alliance: string; query: string }): ReactNode {
  const pool = usePool(alliance, query);
  const none = query
    ? "No node has all those words."
    : "No app has registered yet. The builder prompt tells an agent how.";

  return (
    <Loaded query={pool} what="the pool">
      {({ nodes, total }) => (
        <>
          {total === 0 && <Empty>{none}</Empty>}
          <div className="grid grid-cols-1 items-start gap-4 md:grid-cols-2">
            {nodes.map((node) => (
              <NodeCard key={node.id} node={node} query={query} />
            ))}
          </div>
          <LoadMore query={pool}>Show more nodes</LoadMore>
        </>
      )}
    </Loaded>
  );
}
