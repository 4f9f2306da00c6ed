import type { ReactNode } from "react";
import type { SessionDetail } from "@/lib/modules/sessions/contract";

const HUES = [155, 265, 20, 315, 210, 115];
const HEIGHT = 96;
const MOST_ROUND_LABELS = 10;

interface Point {
  readonly round: number;
  readonly confidence: number;
}

export function ConfidencePlot({ session }: { session: SessionDetail }): ReactNode {
  const { rounds, seats } = session;
  const lines = seats
    .map((seat, index) => ({
      seat,
      colour: colourAt(index),
      points: pointsOf(session, seat.handle),
    }))
    .filter(({ points }) => points.length > 0);
  if (lines.length === 0) return null;

  // Across in per cent, so that the plot takes any width without stretching its dots or labels.
  const x = (round: number): string =>
    `${rounds.length === 1 ? 55 : 13 + ((round - 1) / (rounds.length - 1)) * 83}%`;
  const y = (confidence: number): number => 6 + (1 - confidence) * HEIGHT;
  const labelEvery = Math.ceil(rounds.length / MOST_ROUND_LABELS);

  return (
    <figure className="min-w-0">
      <figcaption className="eyebrow mb-2 text-faint">Confidence by round</figcaption>
      <svg
        aria-hidden
        height={HEIGHT + 24}
        className="w-full overflow-visible fill-faint text-[10px]"
      >
        {[0, 0.5, 1].map((level) => (
          <g key={level}>
            <line x1={24} x2="100%" y1={y(level)} y2={y(level)} className="stroke-line" />
            <text y={y(level) + 3}>{level}</text>
          </g>
        ))}
        {rounds
          .filter(({ round }) => (round - 1) % labelEvery === 0)
          .map(({ round }) => (
            <text key={round} x={x(round)} y={HEIGHT + 21} textAnchor="middle">
              {round}
            </text>
          ))}
        {lines.map(({ seat, colour, points }) => {
          const wentAlong = seat.cause === "social_compliance";
          return points.map((point, index) => {
            const next = points[index + 1] ?? point;
            return (
              <g
                key={`${seat.handle} ${point.round}`}
                style={{ color: colour }}
                className="stroke-current stroke-[1.75]"
              >
                <line
                  x1={x(point.round)}
                  y1={y(point.confidence)}
                  x2={x(next.round)}
                  y2={y(next.confidence)}
                  strokeDasharray={wentAlong ? "3 4" : undefined}
                />
                <circle
                  cx={x(point.round)}
                  cy={y(point.confidence)}
                  r={3}
                  className={wentAlong ? "fill-card" : "fill-current"}
                />
              </g>
            );
          });
        })}
      </svg>
      <ul className="mt-1.5 flex flex-wrap gap-x-4 gap-y-0.5 text-xs text-soft">
        {lines.map(({ seat, colour, points }) => (
          <li key={seat.handle} className="flex items-center gap-1.5">
            <span className="size-2 shrink-0 rounded-full" style={{ background: colour }} />
            {seat.handle}{" "}
            <span className="whitespace-nowrap text-faint">{describeMove(points)}</span>
          </li>
        ))}
      </ul>
    </figure>
  );
}

/** By seat and not by name, so that neighbours in one plot never look alike. */
function colourAt(index: number): string {
  const hue = HUES[index % HUES.length];
  return `light-dark(oklch(0.52 0.11 ${hue}), oklch(0.78 0.1 ${hue}))`;
}

function pointsOf({ rounds }: SessionDetail, handle: string): Point[] {
  return rounds.flatMap(({ round, answers }) => {
    const confidence = answers.find((answer) => answer.handle === handle)?.confidence;
    return confidence === undefined ? [] : { round, confidence };
  });
}

function describeMove(points: readonly Point[]): string {
  const ends = [points.at(0), points.at(-1)].map((point) => point?.confidence.toFixed(2));
  return [...new Set(ends)].join(" → ");
}
