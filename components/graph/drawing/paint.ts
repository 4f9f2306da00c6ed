import type { Dot, Line } from "./layout";
import { paintLabels } from "./paint-labels";
import { isInView, type Scene, spotOf } from "./scene";

type Pen = CanvasRenderingContext2D;

const DIMMED = 0.2;
const MANY_LINES = 1500;

export function paint(pen: Pen, scene: Scene): void {
  const { layout, palette, focus, lit } = scene;
  pen.clearRect(0, 0, scene.width, scene.height);

  const lines = layout.lines.filter(
    ({ source, target }) => isInView(scene, source) || isInView(scene, target),
  );
  const isStated = ({ edge }: Line): boolean => edge.relation !== "mentions";
  const near = lines.filter(({ source, target }) => source === focus || target === focus);
  const isCrowded = lines.length > MANY_LINES;
  const strength = (lit ? 0.3 : 1) * (isCrowded ? 0.4 : 1);
  paintLines(
    pen,
    scene,
    lines.filter((line) => !isStated(line)),
    palette.edge,
    0.55 * strength,
  );
  paintLines(pen, scene, lines.filter(isStated), palette.faint, strength);
  if (!isCrowded) paintArrows(pen, scene, lines.filter(isStated));
  paintLines(pen, scene, near, palette.accent, 0.9);
  paintArrows(pen, scene, near.filter(isStated));

  const dots = layout.dots.filter((dot) => isInView(scene, dot));
  for (const dot of dots.toReversed()) {
    pen.globalAlpha = !lit || lit.has(dot) ? 1 : DIMMED;
    paintDot(pen, scene, dot);
  }
  pen.globalAlpha = 1;
  if (focus) paintRing(pen, scene, focus);
  paintLabels(pen, scene, lit ? dots.filter((dot) => lit.has(dot)) : dots);
}

function paintLines(
  pen: Pen,
  { view }: Scene,
  lines: readonly Line[],
  colour: string,
  alpha: number,
): void {
  pen.strokeStyle = pen.fillStyle = colour;
  pen.globalAlpha = alpha;
  pen.lineWidth = 1;
  // One stroke each: a single path of thousands of crossing lines is far slower to fill.
  for (const { source, target } of lines) {
    pen.beginPath();
    pen.moveTo(view.applyX(source.x), view.applyY(source.y));
    pen.lineTo(view.applyX(target.x), view.applyY(target.y));
    pen.stroke();
  }
}

function paintArrows(pen: Pen, scene: Scene, lines: readonly Line[]): void {
  for (const { source, target } of lines) {
    const { x, y, radius } = spotOf(scene, target);
    const back = Math.atan2(source.y - target.y, source.x - target.x);
    const [tipX, tipY] = [x + (radius + 2) * Math.cos(back), y + (radius + 2) * Math.sin(back)];
    pen.beginPath();
    pen.moveTo(tipX, tipY);
    for (const side of [-0.4, 0.4]) {
      pen.lineTo(tipX + 7 * Math.cos(back + side), tipY + 7 * Math.sin(back + side));
    }
    pen.fill();
  }
}

/** The shapes are those of `KindMark`, so that kinds differ by more than colour. */
function paintDot(pen: Pen, scene: Scene, dot: Dot): void {
  const { x, y, radius } = spotOf(scene, dot);
  const { palette } = scene;
  const { kind } = dot.node;
  const isSquare = kind === "memory" || kind === "message";
  const isHollow = kind === "message" || kind === "agent";
  pen.beginPath();
  if (isSquare) {
    pen.roundRect(x - radius * 0.85, y - radius * 0.85, radius * 1.7, radius * 1.7, radius / 3);
  } else if (kind === "reference") {
    pen.moveTo(x, y - radius * 1.2);
    pen.lineTo(x + radius, y + radius * 0.8);
    pen.lineTo(x - radius, y + radius * 0.8);
  } else {
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  }
  pen.fillStyle = isHollow ? palette.card : kind === "concept" ? palette.accent : palette.faint;
  pen.fill();
  if (!isHollow) return;
  pen.strokeStyle = palette.soft;
  pen.lineWidth = 1.5;
  pen.stroke();
}

function paintRing(pen: Pen, scene: Scene, dot: Dot): void {
  const { x, y, radius } = spotOf(scene, dot);
  pen.beginPath();
  pen.arc(x, y, radius + 4.5, 0, 2 * Math.PI);
  pen.strokeStyle = scene.palette.accent;
  pen.lineWidth = 2;
  pen.stroke();
}
