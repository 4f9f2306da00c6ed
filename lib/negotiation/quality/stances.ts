import type { Answer, RevisionCause } from "../schemas/reply";

const GROUNDED_SHARE = 0.4;
const LEAST_MOVE = 0.05;

/** Keeps 0.75 − 0.70 from counting as more than 0.05. */
export const EPSILON = 1e-9;

/** How one seat's view went over a session. */
export interface Stance {
  readonly first?: number;
  readonly last?: number;
  readonly cause?: RevisionCause;
}

/** `answers` is every answer of the session, in the order that they came. */
export function traceStances(answers: readonly Answer[]): Map<string, Stance> {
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
