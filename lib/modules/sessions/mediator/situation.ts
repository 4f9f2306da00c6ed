import type { Choice, Issue } from "@/lib/modules/graph/contract";

/**
 * What the mediator is told and what it answers. Everything here is plain data, and every issue and
 * option is spelled as on the agenda: the mediator compares names exactly.
 */

/** An option for each issue, by the issue's name. A past offer lacks the issues added since. */
export type Offer = Readonly<Record<string, string>>;

type ByIssue<Value> = Readonly<Record<string, Value>>;

/** Private to the mediator. Issues and options that are not on the agenda are ignored. */
export interface Preferences {
  readonly scores?: ByIssue<Readonly<Record<string, number>>>;
  readonly minimum?: number;
  /** Best first. */
  readonly ranking?: ByIssue<readonly string[]>;
  /** Most important first. */
  readonly priorities?: readonly string[];
  readonly never?: ByIssue<readonly string[]>;
}

export interface Seat {
  readonly handle: string;
  /** Public, and may name only some issues. */
  readonly position?: Offer;
  readonly preferences?: Preferences;
}

export type Answer =
  | { readonly handle: string; readonly action: "accept" | "reject" }
  | { readonly handle: string; readonly action: "counter_offer"; readonly offer: Offer };

export interface PastRound {
  readonly offer: Offer;
  /** The seat that was allowed to counter, if any. */
  readonly mayCounter?: string;
  /** A silent seat has no answer. Answers of seats dropped since are ignored. */
  readonly answers: readonly Answer[];
}

export interface Situation {
  /** At least one issue. */
  readonly agenda: readonly Issue[];
  readonly fixed: boolean;
  /** At least one, in the order they joined. */
  readonly seats: readonly Seat[];
  /** Oldest first. */
  readonly rounds: readonly PastRound[];
  /** The coming round included. */
  readonly roundsLeft: number;
  /** The coming round's offer, when a counter or a silence has already settled it. */
  readonly settledOffer?: Offer;
  /** Options that failed before, passed over between otherwise equal offers. */
  readonly avoid: readonly Choice[];
  /** The same situation and seed always give the same mediation. */
  readonly seed: number;
}

export interface Proposal {
  readonly kind: "offer";
  readonly offer: Offer;
  /** Absent when the mediator keeps the round for itself. */
  readonly mayCounter?: string;
  /** For the eyes of `mayCounter` alone. */
  readonly suggestedOffer?: Offer;
}

export interface NoOverlap {
  readonly kind: "no_overlap";
  /** The issues in conflict, in the agenda's order. */
  readonly issues: readonly string[];
}

export type Mediation = Proposal | NoOverlap;
