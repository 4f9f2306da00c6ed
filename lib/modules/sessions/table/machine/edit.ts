import { HallError } from "@/lib/platform/errors/hall-error";
import type { Door } from "@/lib/platform/operations/caller";
import { findName, foldName } from "@/lib/platform/text/names";
import { activeHandles, activeSeats, stageOf } from "../../machine/select";
import { PERSON_WAIT_S, type Phase, type Seat, type Session } from "../../machine/session";
import type { Moment } from "../schemas/table";
import type { Table, Talk } from "../state";
import { isHosted, talkOf } from "./select";

/** Past this, a replay loses its oldest offers and choices, and keeps its stages. */
const MOST_MOMENTS = 2000;

export function requireTable({ table }: Session): Table {
  if (table) return table;
  throw new HallError(
    "conflict",
    "This session is on plain issues, and has no needs or plans. Await your tick and reply to it.",
    { code: "no_needs" },
  );
}

export function requireSeated(session: Session, handle: string): Seat {
  const seat = activeSeats(session).find((seated) => seated.handle === handle);
  if (seat) return seat;
  const next = session.phase === "joining" ? "Join it first." : "Join the next one.";
  throw new HallError("conflict", `${handle} has no seat in this session. ${next}`, {
    code: "not_seated",
    seats: activeHandles(session),
  });
}

/** A need is named by its title, which is also its id, or by a part that no other title has. */
export function spellNeed({ needs }: Table, given: string): string {
  const titles = needs.map((need) => need.title);
  const title = findName(given, titles);
  if (title !== undefined) return title;

  const part = foldName(given);
  const fitting = titles.filter((candidate) => foldName(candidate).includes(part));
  const [first, second] = fitting;
  if (first !== undefined && second === undefined) return first;
  const detail =
    first === undefined
      ? `There is no need "${given}". There are: ${titles.join("; ")}.`
      : `"${given}" fits several needs. Name one of: ${fitting.join("; ")}.`;
  throw new HallError("invalid", detail, { code: "unknown_need", valid_keys: titles });
}

/** Keeps the agenda in step: a need is an issue whose options are the seats that offered. */
export function withTable(
  session: Session,
  changes: Partial<Table>,
  ...moments: Moment[]
): Session {
  const table = { ...requireTable(session), ...changes };
  const history = [...table.history, ...moments].filter(
    (moment, index, all) => moment.type === "stage" || index >= all.length - MOST_MOMENTS,
  );
  const agenda = table.needs.map(({ title }) => ({
    name: title,
    options: table.offers.filter((offer) => offer.need === title).map((offer) => offer.seat),
  }));
  return { ...session, agenda, table: { ...table, history } };
}

export function withTalk(session: Session, changes: Partial<Talk>): Session {
  return { ...session, talk: { ...talkOf(session), ...changes } };
}

export function withOwnAgent(session: Session, seat: Seat, agentDoor: Door | undefined): Session {
  if (!isHosted(seat) || agentDoor === undefined || agentDoor === seat.agentDoor) return session;
  return { ...session, seats: session.seats.map((s) => (s === seat ? { ...s, agentDoor } : s)) };
}

export function enter(session: Session, phase: Phase, now: number): Session {
  const waitsForPerson = activeSeats(session).some((seat) => seat.isPerson);
  const seconds = Math.max(session.rules.round_timeout_s, waitsForPerson ? PERSON_WAIT_S : 0);
  const entered = { ...session, phase, deadline: now + seconds * 1000 };
  if (!session.table) return entered;
  return withTable(entered, {}, { type: "stage", stage: stageOf(entered), at: timeOf(now) });
}

export function timeOf(now: number): string {
  return new Date(now).toISOString();
}
