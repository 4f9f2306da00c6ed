import clsx from "clsx";
import type { ReactNode } from "react";
import { type NodeKind, nodeKindSchema } from "@/lib/modules/graph/contract";

const SHAPES: Record<NodeKind, string> = {
  concept: "rounded-full bg-accent",
  memory: "rounded-xs bg-faint",
  message: "rounded-xs border-[1.5px] border-soft",
  agent: "rounded-full border-[1.5px] border-soft",
  reference: "bg-faint [clip-path:polygon(50%_0,100%_100%,0_100%)]",
};

/** The shape that a kind of node is drawn in. */
export function KindMark({ kind }: { kind: NodeKind }): ReactNode {
  return <span aria-hidden className={clsx("inline-block size-2.5 shrink-0", SHAPES[kind])} />;
}

export function Legend({ nodes }: { nodes: readonly { kind: NodeKind }[] }): ReactNode {
  const kinds = nodeKindSchema.options.filter((kind) => nodes.some((node) => node.kind === kind));
  return (
    <ul aria-label="Legend" className="flex flex-wrap gap-x-4 gap-y-1 text-xs text-faint">
      {kinds.map((kind) => (
        <li key={kind} className="flex items-center gap-1.5 capitalize">
          <KindMark kind={kind} /> {kind}
        </li>
      ))}
    </ul>
  );
}
