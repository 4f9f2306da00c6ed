import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import type { Round, Seat, Session } from "../../machine/session";
import type { Plan } from "../schemas/table";
import { type Need, NO_TALK, type Table, type Talk } from "../state";

export function talkOf({ talk }: Session): Talk {
  return talk ?? NO_TALK;
}

/** A person who came by invite. Only their cookie commits or replies for this seat. */
export function isHosted(seat: Seat): boolean {
  return seat.kind === "hosted";
}

/** A hosted seat is driven by the Hall until an agent of its own offers or speaks for it. */
export function isDriven(seat: Seat): boolean {
  return isHosted(seat) && seat.agentDoor === undefined;
}

export function takesTurnsInTalk(seat: Seat): boolean {
  if (seat.skipsTalk) return false;
  return isDriven(seat) || ["mcp", "webmcp"].includes(seat.agentDoor ?? seat.kind);
}

/** Whether a session has anything of a Table to it, which one of agents on plain issues has not. */
export function isAtTable({ table, seats }: Session): boolean {
  return table !== undefined || seats.some(isHosted);
}

export function isBeforePlans({ phase }: Session): boolean {
  return ["joining", "briefing", "offering", "comparing", "talking", "planning"].includes(phase);
}

export function openNeeds({ needs, change }: Table): Need[] {
  return needs.filter(({ title }) => change?.needs.includes(title) ?? true);
}

/** The seats that the current stage waits for, if it is one that the Table adds. */
export function awaitedSeats(session: Session): Seat[] {
  const { phase, table } = session;
  const seats = session.seats.filter((seat) => !seat.isDropped);
  const notIn = (done: readonly string[]): Seat[] => seats.filter((s) => !done.includes(s.handle));
  if (phase === "talking") return notIn(talkOf(session).done).filter(takesTurnsInTalk);
  if (phase === "briefing" && table) return notIn(table.ready.brief);
  if (phase === "offering" && table) return notIn(table.ready.offers);
  if (phase !== "committing" || !table) return [];

  const undecided = notIn(table.choices.map((choice) => choice.seat));
  const leading = table.choices.filter((choice) => choice.plan === leadingPlan(session)?.id);
  return undecided.length > 0 ? undecided : notIn(leading.map((choice) => choice.seat));
}

/** Those that wait on an outside agent: not on the Hall's own, nor on a person's commitment. */
export function awaitedAgents(session: Session): string[] {
  const isLeftOut = session.phase === "committing" ? isHosted : isDriven;
  return awaitedSeats(session).flatMap((seat) => (isLeftOut(seat) ? [] : seat.handle));
}

/** The hosted agent whose turn it is in the talk. */
export function nextSpeaker(session: Session): Seat | undefined {
  return session.phase === "talking" ? awaitedSeats(session).find(isDriven) : undefined;
}

/** The plan that the most people have chosen, then the most seats, and else the first. */
export function leadingPlan({ table, seats }: Session): Plan | undefined {
  const weight = (handle: string): number =>
    seats.some((seat) => seat.handle === handle && isHosted(seat)) ? seats.length : 1;
  const support = ({ id }: Plan): number =>
    (table?.choices ?? []).reduce((sum, c) => sum + (c.plan === id ? weight(c.seat) : 0), 0);
  return table?.plans.toSorted((a, b) => support(b) - support(a))[0];
}

/** The Commit stage as the one round of a Table, so that ticks and envelopes need no second form. */
export function commitRound(session: Session): Round | undefined {
  const plan = leadingPlan(session);
  if (!session.table || !plan) return undefined;
  const { choices, history } = session.table;
  const opening = history.findLast(
    (moment) => moment.type === "stage" && moment.stage === "commit",
  );
  return {
    number: 1,
    offer: plan.assignments,
    proposer: MEDIATOR_HANDLE,
    openedAt: Date.parse(opening?.at ?? ""),
    asked: session.seats.filter((seat) => !seat.isDropped).map((seat) => seat.handle),
    answers: choices.map(({ seat, plan, at }) => ({
      handle: seat,
      action: "accept",
      plan,
      replied_at: at,
    })),
    silent: [],
  };
}
