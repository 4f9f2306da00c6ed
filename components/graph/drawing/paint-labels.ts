import { clip } from "@/lib/platform/text/one-line";
import type { Dot } from "./layout";
import { type Scene, spotOf } from "./scene";

interface Box {
  readonly left: number;
  readonly top: number;
  readonly width: number;
}

const LINE_HEIGHT = 15;
const MAX_TRIED = 300;
/** A concept's short label says more about a region than a note's title does. */
const CONCEPT_BOOST = 4;
/** The square pixels of canvas for each label. More labels than that would hide the picture. */
const AREA_PER_LABEL = 7000;

/** As many labels as fit without touching, the best connected nodes first. Zooming in shows more. */
export function paintLabels(
  pen: CanvasRenderingContext2D,
  scene: Scene,
  dots: readonly Dot[],
): void {
  const { focus, palette } = scene;
  const rankOf = (dot: Dot): number =>
    dot === focus ? Infinity : dot.node.degree * (dot.node.kind === "concept" ? CONCEPT_BOOST : 1);
  const ordered = dots.toSorted((a, b) => rankOf(b) - rankOf(a));
  const taken: Box[] = [];
  pen.textBaseline = "top";
  pen.lineJoin = "round";
  pen.lineWidth = 4;
  pen.strokeStyle = palette.card;

  for (const dot of ordered.slice(0, MAX_TRIED)) {
    if (taken.length > (scene.width * scene.height) / AREA_PER_LABEL) return;
    const isStrong = dot === focus || dot.node.kind === "concept";
    const text = clip(dot.node.label, dot === focus ? 48 : 26);
    pen.font = `${isStrong ? "600 12px" : "400 11px"} ${palette.font}`;
    const { width } = pen.measureText(text);
    const { x, y, radius } = spotOf(scene, dot);
    const gap = radius + (dot === focus ? 8 : 3);
    const left = Math.max(4, Math.min(x - width / 2, scene.width - width - 4));
    const box = [y + gap, y - gap - LINE_HEIGHT + 3]
      .map((top) => ({ left, top, width }))
      .find((place) => !taken.some((other) => overlap(place, other)));
    if (!box) continue;

    taken.push(box);
    pen.fillStyle = isStrong ? palette.ink : palette.soft;
    pen.strokeText(text, box.left, box.top);
    pen.fillText(text, box.left, box.top);
  }
}

function overlap(a: Box, b: Box): boolean {
  const areApart = a.left > b.left + b.width + 8 || b.left > a.left + a.width + 8;
  return !areApart && Math.abs(a.top - b.top) < LINE_HEIGHT;
}
