import { activeHandles } from "../machine/select";
import type { Session } from "../machine/session";
import { mean } from "../mediator/statistics";
import type { Metrics, Verdict } from "../schemas/quality";
import type { Answer, RevisionCause } from "../schemas/reply";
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

const GROUNDED_SHARE = 0.4;
const LEAST_MOVE = 0.05;

/** Keeps 0.75 − 0.70 from counting as more than 0.05. */
const EPSILON = 1e-9;

/** How one seat's view went over a session. */
export interface Stance {
  readonly first?: number;
  readonly last?: number;
  readonly cause?: RevisionCause;
}

/** `answers` is every answer of the session, in the order that they came. */
function traceStances(answers: readonly Answer[]): Map<string, Stance> {
  const stances = new Map<string, Stance>();
  const evidence = new Set<string>();
  for (const answer of answers) {
    const before = stances.get(answer.handle) ?? {};
    stances.set(answer.handle, {
      first: before.first ?? answer.confidence,
      last: answer.confidence ?? before.last,
      cause: causeOf(answer, before.first, evidence) ?? before.cause,
    });
    const given = [...(answer.supporting_evidence ?? []), ...(answer.against_evidence ?? [])];
    for (const item of given) evidence.add(foldEvidence(item));
  }
  return stances;
}

function causeOf(
  answer: Answer,
  first: number | undefined,
  evidence: ReadonlySet<string>,
): RevisionCause | undefined {
  if (answer.revision_cause) return answer.revision_cause;
  if (answer.deferred_to !== undefined) return "social_compliance";
  if (first === undefined || answer.confidence === undefined) return undefined;
  if (Math.abs(answer.confidence - first) <= LEAST_MOVE + EPSILON) return undefined;
  const isUngrounded = answer.addresses && !isGrounded(answer.addresses, evidence);
  return isUngrounded ? "social_compliance" : "grounded_argument";
}

function isGrounded(addresses: readonly string[], evidence: ReadonlySet<string>): boolean {
  const matched = addresses.filter((item) => evidence.has(foldEvidence(item)));
  return matched.length / addresses.length >= GROUNDED_SHARE - EPSILON;
}

function foldEvidence(item: string): string {
  return item.normalize("NFKC").toLowerCase().replace(/\s+/gu, "");
}
