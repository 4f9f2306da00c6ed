import { pointer, select, type Selection } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { GraphEdge, GraphNode } from "@/lib/modules/graph/contract";
import { advanceLayout, type Dot, startLayout } from "./layout";
import { paint } from "./paint";
import { type Palette, readPalette, watchTheme } from "./palette";

const FRAME_MS = 12;
const MARGIN = 36;
const CLOSEST_FIT = 1.6;
/** How far from a node's centre, in pixels, a pointer still means it. */
const REACH = 18;

/** A graph on a canvas, which unlike SVG stays quick with thousands of nodes. */
export class GraphDrawing {
  private readonly surface: Selection<HTMLCanvasElement, unknown, null, undefined>;
  private readonly zoom = zoom<HTMLCanvasElement, unknown>().scaleExtent([0.03, 6]).duration(0);
  private readonly life = new AbortController();
  private layout = startLayout([], [], []);
  private palette: Palette;
  private chosen?: string;
  private pointedAt?: Dot;
  private matches?: ReadonlySet<string>;
  /** The view follows the layout until the person moves it. */
  private isFitted = true;
  private frame?: number;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    onChoose: (id: string | undefined) => void,
  ) {
    this.palette = readPalette(canvas);
    this.zoom.on("zoom", ({ sourceEvent }: D3ZoomEvent<HTMLCanvasElement, unknown>) => {
      if (sourceEvent) this.isFitted = false;
      if (!this.isFitted) this.redraw();
    });
    this.surface = select(canvas).call(this.zoom);

    const { signal } = this.life;
    canvas.addEventListener("click", (event) => onChoose(this.dotAt(event)?.node.id), { signal });
    canvas.addEventListener("mousemove", (event) => this.pointAt(this.dotAt(event)), { signal });
    canvas.addEventListener("mouseleave", () => this.pointAt(undefined), { signal });
    watchTheme(() => {
      this.palette = readPalette(canvas);
      this.redraw();
    }, signal);
    const observer = new ResizeObserver(() => this.redraw());
    observer.observe(canvas);
    signal.addEventListener("abort", () => observer.disconnect());
    void document.fonts.ready.then(() => this.redraw());
  }

  show(nodes: readonly GraphNode[], edges: readonly GraphEdge[]): void {
    this.layout = startLayout(nodes, edges, this.layout.dots);
    this.pointedAt = undefined;
    this.canvas.ariaBusy = "true";
    this.redraw();
  }

  /** Lights a node with its neighbours, or else a search's matches, and brings them into view. */
  highlight(chosen: string | undefined, matches: ReadonlySet<string> | undefined): void {
    if (chosen !== this.chosen || matches?.size !== this.matches?.size) this.isFitted = true;
    this.chosen = chosen;
    this.matches = matches;
    this.redraw();
  }

  fit(): void {
    this.isFitted = true;
    this.redraw();
  }

  zoomBy(factor: number): void {
    this.isFitted = false;
    this.surface.call(this.zoom.scaleBy, factor);
  }

  moveBy(x: number, y: number): void {
    this.isFitted = false;
    const { k } = zoomTransform(this.canvas);
    this.surface.call(this.zoom.translateBy, x / k, y / k);
  }

  close(): void {
    this.life.abort();
    this.surface.on(".zoom", null);
  }

  private dotAt(event: MouseEvent): Dot | undefined {
    const view = zoomTransform(this.canvas);
    return this.layout.simulation.find(...view.invert(pointer(event)), REACH / view.k);
  }

  private pointAt(dot: Dot | undefined): void {
    if (dot === this.pointedAt) return;
    this.pointedAt = dot;
    this.canvas.style.cursor = dot ? "pointer" : "";
    this.redraw();
  }

  private redraw(): void {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      if (this.life.signal.aborted) return;
      const isAtRest = advanceLayout(this.layout, FRAME_MS);
      if (isAtRest || !matchMedia("(prefers-reduced-motion: reduce)").matches) this.draw();
      if (isAtRest) this.canvas.ariaBusy = "false";
      else this.redraw();
    });
  }

  private draw(): void {
    const { canvas, layout, palette, matches } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    const chosen = layout.dots.find(({ node }) => node.id === this.chosen);
    const matching = matches && new Set(layout.dots.filter(({ node }) => matches.has(node.id)));
    const lit = chosen ? this.around(chosen) : matching;
    if (this.isFitted) this.fitTo(lit?.size ? [...lit] : layout.dots, width, height);

    const pen = canvas.getContext("2d");
    if (!pen) return;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const focus = this.pointedAt ?? chosen;
    const shown = this.pointedAt ? this.around(this.pointedAt) : lit;
    paint(pen, { layout, view: zoomTransform(canvas), width, height, palette, focus, lit: shown });
  }

  private around(dot: Dot): Set<Dot> {
    const lines = this.layout.lines.filter(
      ({ source, target }) => source === dot || target === dot,
    );
    return new Set([dot, ...lines.flatMap(({ source, target }) => [source, target])]);
  }

  private fitTo(dots: readonly Dot[], width: number, height: number): void {
    if (dots.length === 0) return;
    const span = (values: number[]): [middle: number, length: number] => {
      const [least, most] = [Math.min(...values), Math.max(...values)];
      return [(least + most) / 2, most - least];
    };
    const [x, wide] = span(dots.map((dot) => dot.x));
    const [y, tall] = span(dots.map((dot) => dot.y));
    const k = Math.min((width - 2 * MARGIN) / wide, (height - 2 * MARGIN) / tall, CLOSEST_FIT);
    const view = zoomIdentity
      .translate(width / 2, height / 2)
      .scale(k)
      .translate(-x, -y);
    if (k > 0) this.surface.call(this.zoom.transform, view);
  }
}
