import { ArrowLeft } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Button } from "@/components/ui/button";
import { memoryHref, roomHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { SafeLink } from "@/components/ui/markdown";
import type { Citation, GraphEdge, GraphNode, GraphView } from "@/lib/modules/graph/contract";
import { chooseNode } from "./chosen-node";
import { groupRelations } from "./group-relations";
import { KindMark } from "./kind-mark";
import { NodeList } from "./node-list";

/** The rest are among the node's neighbours. */
const MAX_SOURCES = 4;

export function BackToList({ onBack }: { onBack: () => void }): ReactNode {
  const back = (): void => {
    chooseNode(undefined);
    onBack();
  };
  return (
    <Button tone="quiet" size="small" className="mb-2" onClick={back}>
      <ArrowLeft /> All nodes
    </Button>
  );
}

interface Props {
  readonly room: string;
  readonly node: GraphNode;
  readonly around: GraphView;
}

export function NodeDetails({ room, node, around }: Props): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  // The button that chose this node is gone, and the keyboard's place would go with it.
  useEffect(() => {
    if (document.activeElement === document.body) heading.current?.focus({ preventScroll: true });
  }, []);

  return (
    <section aria-label="Chosen node">
      <div className="mb-4 px-2">
        <p className="eyebrow flex items-center gap-2 text-faint">
          <KindMark kind={node.kind} /> {node.kind}
        </p>
        <h2
          ref={heading}
          tabIndex={-1}
          className="mt-1 font-serif text-2xl leading-tight font-semibold lining-nums outline-none"
        >
          <SafeLink href={node.url}>{node.label}</SafeLink>
        </h2>
        <ul
          aria-label="Sources"
          className="mt-2 grid grid-cols-1 leading-6 font-mono text-[0.72rem]"
        >
          {distinct(node.sources)
            .slice(0, MAX_SOURCES)
            .map((source) => (
              <li key={source.ref} className="truncate">
                <SourceLink room={room} source={source} />
              </li>
            ))}
        </ul>
        {node.kind === "concept" && (
          <p className="mt-1 text-xs text-faint">
            A partial list: only the notes that it stands out in.{" "}
            <Link href={`${memoryHref(room)}?q=${encodeURIComponent(node.label)}`} className="link">
              Search all notes
            </Link>
          </p>
        )}
      </div>
      {groupRelations(node.id, around).map(([title, edges]) => (
        <NodeList
          key={title}
          title={title}
          nodes={[...edges.keys()]}
          note={(other) => <StatedIn room={room} edge={edges.get(other)} />}
        />
      ))}
    </section>
  );
}

/** Says nothing where the source is one of the edge's own ends and the rules found it. */
function StatedIn({ room, edge }: { room: string; edge: GraphEdge | undefined }): ReactNode {
  const [source] = edge?.sources ?? [];
  if (!edge || !source) return null;
  const isAnEnd = [edge.from, edge.to].includes(`${source.type}:${source.ref}`);
  const isByModel = edge.found_by === "model";
  if (isAnEnd && !isByModel) return null;
  return (
    <p className="pb-1 pl-7 text-xs text-faint">
      {isByModel ? "Found by the model in " : "Stated in "}
      <SourceLink room={room} source={source} />
    </p>
  );
}

function SourceLink({
  room,
  source: { type, ref },
}: {
  room: string;
  source: Citation;
}): ReactNode {
  return (
    <Link href={type === "memory" ? memoryHref(room, ref) : roomHref(room)} className="link">
      {type === "memory" ? ref : "the room’s activity"}
    </Link>
  );
}

/** Messages have no page of their own, so one link serves them all. */
function distinct(sources: readonly Citation[]): Citation[] {
  const firstMessage = sources.find(({ type }) => type === "message");
  return sources.filter((source) => source.type === "memory" || source === firstMessage);
}
