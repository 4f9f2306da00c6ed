import { activeHandles } from "../machine/select";
import type { Session } from "../machine/session";
import { mean } from "../mediator/statistics";
import type { Metrics, Verdict } from "../schemas/quality";
import { EPSILON, type Stance, traceStances } from "./stances";
import { isContested, verdictOf } from "./verdict";

export interface Quality {
  readonly metrics?: Metrics;
  readonly contested: boolean;
  readonly verdict: Verdict;
}

/** Live or final. A failure keeps its metrics, but there is no agreement to give a verdict on. */
export function qualityOf(session: Session): Quality {
  const { outcome } = session;
  const stances = stancesOf(session);
  const metrics =
    outcome?.reason === "decided"
      ? undefined
      : measureQuality(activeHandles(session).map((handle) => stances.get(handle) ?? {}));
  const hasFailed = outcome !== undefined && !outcome.assignments;
  return {
    metrics,
    contested: isContested(metrics),
    verdict: verdictOf(hasFailed ? undefined : metrics),
  };
}

export function stancesOf(session: Session): Map<string, Stance> {
  return traceStances(session.rounds.flatMap((round) => round.answers));
}

/** Takes one stance for each seat. Absent until enough of them have said how sure they are. */
function measureQuality(stances: readonly Stance[]): Metrics | undefined {
  const reporters = stances.flatMap(({ first, last }) =>
    first === undefined || last === undefined ? [] : [{ last, move: last - first }],
  );
  if (reporters.length < Math.max(2, stances.length - 1)) return undefined;

  const mpc = mean(reporters.map(({ last }) => last));
  const lean = signOf(mpc - 0.5);
  const gar = shareOf(reporters, ({ move }) => [0, lean].includes(signOf(move)));
  const scr = shareOf(stances, ({ cause }) => cause === "social_compliance");
  return {
    mpc: fourDecimals(mpc),
    gar: fourDecimals(gar),
    scr: fourDecimals(scr),
    provenance_weight: fourDecimals((1 - scr) * gar),
    participants: reporters.length,
  };
}

export function fourDecimals(value: number): number {
  return Math.round(value * 10_000) / 10_000;
}

function signOf(value: number): number {
  return Math.abs(value) < EPSILON ? 0 : Math.sign(value);
}

function shareOf<Item>(items: readonly Item[], holds: (item: Item) => boolean): number {
  return items.filter(holds).length / items.length;
}
