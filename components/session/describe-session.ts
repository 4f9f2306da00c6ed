import type { BadgeTone } from "@/components/ui/badge";
import type { SessionSummary, Verdict } from "@/lib/modules/sessions/contract";

/** How a session stands, in a word and in a line. */
export interface Standing {
  readonly label: string;
  readonly meaning: string;
  readonly tone: BadgeTone;
  /** Fills the card's whole band, so that it can be told from across the room. */
  readonly isEmphatic?: boolean;
}

export const VERDICTS: Record<Verdict, Standing> = {
  genuine: {
    label: "Genuine",
    meaning: "They agreed, believe in it, and nobody just went along.",
    tone: "accent",
    isEmphatic: true,
  },
  thin: {
    label: "Thin",
    meaning: "They agreed, but not every seat was convinced.",
    tone: "accent",
  },
  contested: {
    label: "Contested",
    meaning: "Seats gave way or lost faith. Check this before you build on it.",
    tone: "amber",
    isEmphatic: true,
  },
  low_confidence: {
    label: "Low confidence",
    meaning: "They agreed without believing in it.",
    tone: "amber",
  },
  not_measured: {
    label: "Not measured",
    meaning: "They agreed. Too few seats said how sure they were to judge it.",
    tone: "plain",
  },
};

const COMMITTED: Standing = {
  label: "Committed",
  meaning: "Every seat chose alike, and the tasks are in the room’s plan.",
  tone: "accent",
};

export function standingOf(session: SessionSummary): Standing {
  const { outcome, verdict } = session;
  if (!outcome) return { label: describeProgress(session), meaning: "", tone: "plain" };
  // A Table of needs is agreed without any rounds, and so has no confidence to measure.
  if (outcome.reason === "agreed") return session.round === 0 ? COMMITTED : VERDICTS[verdict];

  const meaning = outcome.detail;
  if (outcome.reason === "decided") return { label: "Decided", meaning, tone: "plain" };
  if (outcome.reason === "aborted") return { label: "Aborted", meaning, tone: "plain" };
  return { label: "No agreement", meaning, tone: "amber" };
}

const STAGES: Record<Exclude<SessionSummary["stage"], "rounds">, string> = {
  join: "Taking seats",
  brief: "Briefing",
  offers: "Making offers",
  talk: "Talking",
  commit: "Choosing a plan",
  done: "Ended",
};

export function describeProgress({ stage, round, n_steps_total }: SessionSummary): string {
  return stage === "rounds" ? `Round ${round} of ${n_steps_total}` : STAGES[stage];
}

export function topicOf({ topic, short_id }: SessionSummary): string {
  return topic ?? `Session ${short_id}`;
}
