import type { Source } from "@/lib/modules/llm/contract";
import type { Settings } from "@/lib/platform/config/settings";
import type { Door } from "@/lib/platform/operations/caller";
import type { Agenda } from "../agenda/agenda";
import type { Attachments } from "../agenda/attachments";
import type { AgendaSource, Statement } from "../agenda/derive-agenda";
import type { Offer } from "../mediator/situation";
import type { Reason } from "../schemas/outcome";
import type { Answer } from "../schemas/reply";
import type { RoundResult } from "../schemas/session";
import type { Table, Talk } from "../table/state";

/**
 * What a session waits for. In `comparing`, `planning`, `mediating` and `recording` that is the Hall,
 * which does the private or slow work outside the machine and reports back with an event.
 */
export type Phase =
  | "joining"
  | "briefing"
  | "offering"
  | "comparing"
  | "talking"
  | "planning"
  | "committing"
  | "mediating"
  | "answering"
  | "recording"
  | "done";

export type Rules = Settings["negotiation"];

export const PERSON_WAIT_S = 24 * 60 * 60;

export const TALK_OFF: Settings["talk"] = { rounds: 0, wait_s: 0, pause_s: 0 };

export interface Seat extends Statement {
  readonly handle: string;
  /** The door that it joined by, or `hosted` for a person who came by invite. */
  readonly kind: Door | "hosted";
  /** The door by which a hosted seat's own agent last offered or spoke. */
  readonly agentDoor?: Door;
  /** Given by a seat that signs its own lines. */
  readonly publicKey?: string;
  readonly isPerson: boolean;
  /** It asked for its first tick as it joined, so the talk does not wait for it. */
  readonly skipsTalk?: true;
  readonly joinedAt: number;
  /** A seat dropped after the start stays listed, for the record. */
  readonly isDropped: boolean;
  readonly droppedAt?: number;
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
  readonly talkRules: Settings["talk"];
  readonly topic?: string;
  readonly expect: readonly string[];
  /** That of the latest round. Empty until the start, unless it was given at spawn. */
  readonly agenda: Agenda;
  readonly agendaSource?: AgendaSource;
  readonly openedBy?: string;
  /** As the latest round's ticks show them. */
  readonly attachments?: Attachments;
  /** With what has come since the open round began. */
  readonly nextAttachments?: Attachments;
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
  /** Present exactly when the session divides needs. */
  readonly table?: Table;
  /** Absent until there has been a line or a round of talk. */
  readonly talk?: Talk;
  /** For a linked session: the id of the first at its Table. */
  readonly tableId?: string;
  /** The display name of the linked session that followed. */
  readonly nextSession?: string;
  readonly closedAt?: number;
}

export interface Setup {
  readonly rules: Rules;
  readonly topic?: string;
  readonly openedBy?: string;
  /** Given here, it is fixed. */
  readonly agenda?: Agenda;
  readonly expect?: readonly string[];
  readonly talkRules?: Settings["talk"];
  readonly table?: Table;
}

const LAPSE_MS = 60 * 60 * 1000;

export function createSession(setup: Setup, now: number): Session {
  const { rules, talkRules = TALK_OFF, topic, table, expect = [] } = setup;
  const agenda =
    table?.needs.map(({ title }) => ({ name: title, options: [] })) ?? setup.agenda ?? [];
  return {
    phase: "joining",
    rules,
    talkRules,
    table,
    topic,
    openedBy: setup.openedBy,
    expect: [...new Set(expect)],
    agenda,
    agendaSource: agenda.length > 0 ? "spawn" : undefined,
    seats: [],
    rounds: [],
    deadline: now + LAPSE_MS,
  };
}
