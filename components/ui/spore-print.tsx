import { memo, type ReactNode } from "react";
import { hashName } from "./hash-name";

interface Props {
  readonly name: string;
  /** The share of gills to ink, clockwise from the top. */
  readonly share: number;
  readonly gills?: number;
  readonly className?: string;
}

/** A room's emblem: a pattern of its own, which fills in as its plan gets done. */
export const SporePrint = memo(function SporePrint(props: Props): ReactNode {
  const { name, share, gills = 72, className } = props;
  const strokes = Array.from({ length: gills }, (_, index) => drawGill(name, index, gills));
  const inked = Math.round(share * gills);
  return (
    <svg aria-hidden viewBox="-50 -50 100 100" className={className}>
      <g fill="none" strokeLinecap="round" strokeWidth={80 / gills}>
        <path d={strokes.slice(inked).join("")} className="stroke-edge" />
        <path d={strokes.slice(0, inked).join("")} className="stroke-accent" />
      </g>
    </svg>
  );
});

function drawGill(name: string, index: number, gills: number): string {
  const trait = (what: string): number => (hashName(what + name) % 1000) / 1000;
  const angle = (index / gills) * 2 * Math.PI;
  const lobes = 3 + Math.floor(trait("lobes") * 5);
  const curl = (trait("curl") - 0.5) * 0.7;

  const outer = 44 + 2.2 * Math.sin(lobes * angle + trait("turn") * 6) + 3 * trait(`tip${index}`);
  const inner = (index % 4 === 0 ? 7 : index % 2 === 0 ? 15 : 24) + 5 * trait(`foot${index}`);
  const point = (radius: number): string => {
    const turned = angle + curl * (1 - radius / 48) ** 2 * 2;
    return `${(radius * Math.sin(turned)).toFixed(1)} ${(-radius * Math.cos(turned)).toFixed(1)}`;
  };
  return `M${point(inner)}Q${point((inner + outer) / 2)} ${point(outer)}`;
}
