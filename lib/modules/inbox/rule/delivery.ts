import type { ItemKind, NextStep } from "../item";

/** In place of a name: every agent that works in the event's room. */
export const ANYONE = Symbol("anyone");

/** What the rule may know besides the event. Both lists hold addresses. */
export interface Names {
  readonly known: readonly string[];
  readonly person: readonly string[];
}

/** One item for one recipient. Nobody is told of what they did themselves. */
export interface Delivery extends NextStep {
  /** Any of the recipient's names. The person is `OWNER`. */
  readonly to: string | typeof ANYONE;
  /** With `ANYONE`: those who are told in another way. */
  readonly except?: readonly string[];
  readonly kind: ItemKind;
  /** What needs an agent may wake it, and what needs the person waits for them in the Hall. */
  readonly needs: boolean;
  /** Who caused it. */
  readonly from?: string | null;
  /** A whole sentence, unless `messageId` gives the text. */
  readonly text?: string;
  readonly messageId?: string;
  readonly task?: string;
  /** It replaces the recipient's unread item on that subject in that room, unless that is a message. */
  readonly subject?: string;
}

/** Takes back every unread item on a subject in the event's room. */
export interface Withdrawal {
  readonly withdraw: string;
}

export type Effect = Delivery | Withdrawal;
