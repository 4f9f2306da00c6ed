import type { Settings } from "@/lib/config/settings";
import type { Source } from "@/lib/model/stage";
import type { Door } from "@/lib/operations/caller";
import type { Agenda } from "../agenda/agenda";
import type { AgendaSource, Statement } from "../agenda/derive-agenda";
import type { Offer } from "../mediator/situation";
import type { Reason } from "../schemas/outcome";
import type { Answer } from "../schemas/reply";
import type { RoundResult } from "../schemas/session";

/**
 * What a session waits for. In `mediating` and `recording` that is the Hall itself, which does
 * the slow work outside the machine and reports back with an event.
 */
export type Phase = "joining" | "mediating" | "answering" | "recording" | "done";

export type Rules = Settings["negotiation"];

export interface Seat extends Statement {
  readonly handle: string;
  /** The door that it joined by. */
  readonly kind: Door;
  readonly isPerson: boolean;
  readonly joinedAt: number;
  /** A seat dropped after the start stays listed, for the record. */
  readonly isDropped: boolean;
}

export interface Round {
  readonly number: number;
  readonly offer: Offer;
  readonly proposer: string;
  readonly mayCounter?: string;
  readonly openedAt: number;
  /** The seats that got a tick. */
  readonly asked: readonly string[];
  /** In the order that they came. */
  readonly answers: readonly Answer[];
  readonly silent: readonly string[];
  readonly result?: RoundResult;
}

export interface Outcome {
  readonly reason: Reason;
  readonly endedAt: number;
  /** Present exactly when something was settled. */
  readonly assignments?: Offer;
  /** Who walked away, or who aborted. */
  readonly by?: string;
  readonly note?: string;
  readonly conflicts?: readonly string[];
}

/** Which of the outcome's files exist. */
export interface Records {
  readonly planFile: string | null;
  readonly planSource?: Source;
  readonly decisionKey: string | null;
  readonly warnings: readonly string[];
}

/** Plain JSON, and all of it public: preferences and seat keys are kept apart. Times are in ms. */
export interface Session {
  readonly phase: Phase;
  readonly rules: Rules;
  readonly topic?: string;
  readonly expect: readonly string[];
  /** That of the latest round. Empty until the start, unless it was given at spawn. */
  readonly agenda: Agenda;
  readonly agendaSource?: AgendaSource;
  /** Set once a model has been asked for the issues in the seats' prose. */
  readonly proseReadBy?: Source;
  /** How things stood when the join window closed. */
  readonly opening?: { readonly topic: string; readonly agenda: Agenda };
  readonly seats: readonly Seat[];
  readonly rounds: readonly Round[];
  readonly window?: { readonly openedAt: number; readonly endsAt: number };
  readonly deadline?: number;
  readonly outcome?: Outcome;
  readonly records?: Records;
}

export interface Setup {
  readonly rules: Rules;
  readonly topic?: string;
  /** Given here, it is fixed. */
  readonly agenda?: Agenda;
  readonly expect?: readonly string[];
}

const LAPSE_MS = 60 * 60 * 1000;

export function createSession(setup: Setup, now: number): Session {
  const { rules, topic, agenda = [], expect = [] } = setup;
  return {
    phase: "joining",
    rules,
    topic,
    expect: [...new Set(expect)],
    agenda,
    agendaSource: agenda.length > 0 ? "spawn" : undefined,
    seats: [],
    rounds: [],
    deadline: now + LAPSE_MS,
  };
}
