import { Maximize, Minus, Plus } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { Button } from "@/components/ui/button";
import type { GraphView } from "@/lib/modules/graph/contract";
import { chooseNode } from "./chosen-node";
import { GraphDrawing } from "./drawing/graph-drawing";

const STEP = 80;
const ZOOM = 1.5;

const KEYS = new Map<string, (drawing: GraphDrawing) => void>([
  ["ArrowLeft", (drawing) => drawing.moveBy(STEP, 0)],
  ["ArrowRight", (drawing) => drawing.moveBy(-STEP, 0)],
  ["ArrowUp", (drawing) => drawing.moveBy(0, STEP)],
  ["ArrowDown", (drawing) => drawing.moveBy(0, -STEP)],
  ["+", (drawing) => drawing.zoomBy(ZOOM)],
  ["=", (drawing) => drawing.zoomBy(ZOOM)],
  ["-", (drawing) => drawing.zoomBy(1 / ZOOM)],
  ["0", (drawing) => drawing.fit()],
  ["Escape", () => chooseNode(undefined)],
]);

interface Props {
  readonly graph: Pick<GraphView, "nodes" | "edges">;
  readonly chosen?: string;
  readonly matches?: ReadonlySet<string>;
}

export function GraphCanvas({ graph: { nodes, edges }, chosen, matches }: Props): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const drawing = useRef<GraphDrawing>(undefined);

  useEffect(() => {
    if (!canvas.current) return;
    const opened = (drawing.current = new GraphDrawing(canvas.current, chooseNode));
    return () => opened.close();
  }, []);
  useEffect(() => drawing.current?.show(nodes, edges), [nodes, edges]);
  useEffect(() => drawing.current?.highlight(chosen, matches), [chosen, matches]);

  const steer = (event: KeyboardEvent): void => {
    const act = KEYS.get(event.key);
    if (!act || !drawing.current || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(drawing.current);
  };

  return (
    <div className="card relative h-[26rem] lg:h-[max(30rem,calc(100dvh-18rem))]">
      <canvas
        ref={canvas}
        role="img"
        tabIndex={0}
        aria-label="The graph, drawn. Arrow keys move it, plus and minus zoom. The list has the same nodes."
        onKeyDown={steer}
        className="peer size-full cursor-grab rounded-2xl"
      />
      <p className="absolute top-3 left-4 hidden text-xs text-faint peer-aria-busy:block">
        Arranging…
      </p>
      <div className="absolute right-3 bottom-3 flex rounded-full border border-line bg-card">
        <Button
          tone="quiet"
          size="icon"
          aria-label="Zoom in"
          onClick={() => drawing.current?.zoomBy(ZOOM)}
        >
          <Plus />
        </Button>
        <Button
          tone="quiet"
          size="icon"
          aria-label="Zoom out"
          onClick={() => drawing.current?.zoomBy(1 / ZOOM)}
        >
          <Minus />
        </Button>
        <Button
          tone="quiet"
          size="icon"
          aria-label="Fit to view"
          onClick={() => drawing.current?.fit()}
        >
          <Maximize />
        </Button>
      </div>
    </div>
  );
}
