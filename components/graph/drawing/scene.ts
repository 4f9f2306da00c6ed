import type { ZoomTransform } from "d3-zoom";
import type { Dot, Layout } from "./layout";
import type { Palette } from "./palette";

/** Everything that one frame shows. */
export interface Scene {
  readonly layout: Layout;
  readonly view: ZoomTransform;
  readonly width: number;
  readonly height: number;
  readonly palette: Palette;
  /** The node that is chosen or pointed at. */
  readonly focus?: Dot;
  /** When set, every other node is dimmed. */
  readonly lit?: ReadonlySet<Dot>;
}

/** Where a node is on the screen. Its size follows the zoom less than distances do. */
export function spotOf({ view }: Scene, dot: Dot): { x: number; y: number; radius: number } {
  const radius = dot.radius * Math.min(1.4, Math.sqrt(view.k));
  return { x: view.applyX(dot.x), y: view.applyY(dot.y), radius };
}

export function isInView(scene: Scene, dot: Dot): boolean {
  const { x, y, radius } = spotOf(scene, dot);
  return x > -radius && y > -radius && x < scene.width + radius && y < scene.height + radius;
}
