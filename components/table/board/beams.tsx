import type { ReactNode } from "react";
import type { Box } from "./box";
import type { Remark } from "./remarks";
import { traceBeam } from "./trace-beam";

/** More would be a tangle. The older bubbles still say whom they are for. */
const MOST_BEAMS = 4;

interface Props {
  readonly remarks: readonly Remark[];
  readonly seats: ReadonlyMap<string, Box>;
  readonly goal: Box;
  readonly lane: number;
}

/** The newest remark's beam is drawn in full; those before it stay as faint threads. */
export function Beams({ remarks, seats, goal, lane }: Props): ReactNode {
  // A line and its answer would share one path, and read as an arrow with two heads.
  const isAnswered = ({ from, to }: Remark, index: number): boolean =>
    remarks.slice(index + 1).some((later) => later.from === to && later.to === from);
  const beamed = remarks.filter((remark, index) => !isAnswered(remark, index)).slice(-MOST_BEAMS);

  return (
    <svg aria-hidden className="absolute size-px overflow-visible fill-accent stroke-accent">
      {beamed.map((remark) => {
        const from = seats.get(remark.from);
        const to = remark.to === undefined ? goal : seats.get(remark.to);
        if (!from || !to || from === to) return null;

        const beam = traceBeam(from, to, { goal, seats: [...seats.values()], lane });
        const points = beam.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");
        const [near = from, end = to] = beam.slice(-2);
        const heading = (Math.atan2(end.y - near.y, end.x - near.x) * 180) / Math.PI;
        const isNewest = remark === remarks.at(-1);
        return (
          <g key={remark.id} opacity={isNewest ? 1 : 0.4} strokeLinejoin="round">
            {isNewest && <polyline points={points} fill="none" strokeWidth={9} opacity={0.13} />}
            <polyline
              data-beam={remark.from}
              points={points}
              fill="none"
              pathLength={1}
              strokeDasharray={1}
              strokeWidth={isNewest ? 2 : 1.25}
              className="animate-beam"
            />
            <path
              d="M1 0l-11 5l2.5-5l-2.5-5z"
              stroke="none"
              transform={`translate(${end.x} ${end.y}) rotate(${heading})`}
            />
          </g>
        );
      })}
    </svg>
  );
}
