import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { countOf, formatNumber } from "@/components/ui/wording";
import type { GraphNode } from "@/lib/modules/graph/contract";
import { chooseNode } from "./chosen-node";
import { KindMark } from "./kind-mark";

const PAGE = 15;

interface Props {
  readonly title: string;
  readonly nodes: readonly GraphNode[];
  /** Shown under a node. */
  readonly note?: (node: GraphNode) => ReactNode;
}

export function NodeList({ title, nodes, note }: Props): ReactNode {
  const [shown, setShown] = useState(PAGE);
  return (
    <div className="mb-4">
      <p className="eyebrow px-2 pb-1 text-faint">
        {title} · {formatNumber(nodes.length)}
      </p>
      <ul aria-label={title}>
        {nodes.slice(0, shown).map((node) => (
          <li key={node.id}>
            <button
              type="button"
              onClick={() => chooseNode(node.id)}
              className="flex w-full items-baseline gap-2.5 rounded-lg px-2 py-1.5 text-left text-sm -outline-offset-2 hover:bg-ink/6"
            >
              <KindMark kind={node.kind} />
              <span className="line-clamp-2 min-w-0 flex-1">{node.label}</span>
              <span className="sr-only">
                , {node.kind}, {countOf(node.degree, "link")}
              </span>
              <span aria-hidden className="shrink-0 text-xs text-faint tabular-nums">
                {formatNumber(node.degree)}
              </span>
            </button>
            {note?.(node)}
          </li>
        ))}
      </ul>
      {nodes.length > shown && (
        <Button tone="quiet" size="small" onClick={() => setShown(shown + 4 * PAGE)}>
          Show more
        </Button>
      )}
    </div>
  );
}
