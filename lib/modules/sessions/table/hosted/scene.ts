import { activeHandles, activeSeats } from "../../machine/select";
import type { Session } from "../../machine/session";
import { awaitedSeats, openNeeds, takesTurnsInTalk, talkOf } from "../machine/select";
import { withInferred } from "../notes/read-wishes";
import type { Bid } from "../plans/score";
import type { Brief, InferredWish } from "../schemas/brief";
import type { Intent } from "../schemas/talk";
import type { Need, Subject } from "../state";

export interface Heard {
  readonly id: string;
  readonly from: string;
  readonly to: string;
  readonly intent: Intent;
  readonly text: string;
  readonly re?: string | null;
  readonly subject?: Subject;
}

/** All that a hosted agent knows: what is public, and its own person's brief. */
export interface Scene {
  readonly me: string;
  readonly brief: Brief;
  readonly seats: readonly string[];
  /** The needs that are open to offers. */
  readonly needs: readonly Need[];
  /** Those of them that this seat has given up or withdrawn from before. */
  readonly givenUp: readonly string[];
  readonly offers: readonly Bid[];
  readonly thread: readonly Heard[];
  /** Whether another seat still has a turn to come in this stage. */
  readonly canBeAnswered: boolean;
}

/** A change to the seat's own offers. */
export interface Revision {
  readonly offer: readonly Bid[];
  readonly withdraw: readonly string[];
}

export interface Draft {
  readonly intent: Intent;
  readonly text: string;
  readonly to?: string;
  readonly re?: string;
  readonly subject?: Subject;
}

/** One turn: a line, and what the agent then does to its offers. */
export interface Move extends Partial<Revision> {
  readonly line: Draft;
}

export function offersOf({ offers }: Scene, seat: string): Bid[] {
  return offers.filter((bid) => bid.seat === seat);
}

export function offerOf(scene: Scene, seat: string, need: string): Bid | undefined {
  return offersOf(scene, seat).find((bid) => bid.need === need);
}

export function hasOtherTaker({ offers, me }: Scene, need: string): boolean {
  return offers.some((bid) => bid.need === need && bid.seat !== me);
}

export function uncoveredNeeds({ needs, offers }: Scene): string[] {
  return needs.map((need) => need.title).filter((title) => !offers.some((b) => b.need === title));
}

export function fairShare({ needs, seats }: Scene): number {
  return Math.ceil(needs.length / seats.length);
}

/** The only way into a hosted agent's rules: a session, which is public, and one brief. */
export function sceneOf(
  session: Session,
  me: string,
  { brief, inferred }: { brief?: Brief; inferred?: readonly InferredWish[] },
): Scene {
  const { table } = session;
  const hasNextRound = talkOf(session).round < session.talkRules.rounds;
  const toSpeak = hasNextRound
    ? activeSeats(session).filter(takesTurnsInTalk)
    : awaitedSeats(session);
  return {
    me,
    brief: withInferred(brief, inferred),
    seats: activeHandles(session),
    needs: table ? openNeeds(table) : [],
    givenUp: [...(table?.change?.givenUp ?? []), ...(table?.declined ?? [])]
      .filter(({ seat }) => seat === me)
      .map(({ need }) => need),
    offers: table?.offers ?? [],
    thread: threadOf(session),
    canBeAnswered: toSpeak.some((seat) => seat.handle !== me),
  };
}

export function threadOf(session: Session): Heard[] {
  return talkOf(session).lines.map(({ signed: { event_id: id, sender, payload }, to, subject }) => {
    const { intent, text, re } = payload;
    return { id, from: sender, to, intent, text, re, subject };
  });
}
