import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import {
  activeHandles,
  pendingReplies,
  roundsOf,
  stageOf,
  stateOf,
  topicOf,
  waitingFor,
} from "../machine/select";
import { createSession, type Round, type Rules, type Session } from "../machine/session";
import { qualityOf, stancesOf } from "../quality/measure-quality";
import type {
  NegotiationStatus,
  RoundView,
  SeatView,
  SessionDetail,
  SessionSummary,
} from "../schemas/session";
import type { StoredSession } from "../store/stored-session";
import { changeView } from "../table/views/table";
import { outcomeView } from "./consensus";
import { type AgendaView, agendaView, joinWindowEnd, positionOf, timeOrNull } from "./parts";

type Names = "session_id" | "session" | "short_id" | "topic";
type Table = keyof AgendaView | "current_offer" | "pending_replies";
type Progress = Omit<NegotiationStatus, Names | Table | "outcome">;

export function summaryOf(stored: StoredSession): SessionSummary {
  const { session, channel } = stored;
  const isOver = session.phase === "done";
  return {
    id: stored.id,
    parent_room_name: channel.room.name,
    short_id: stored.shortId,
    display_name: channel.name,
    topic: topicOf(session) ?? null,
    created_at: stored.createdAt.toISOString(),
    join_window_ends_at: joinWindowEnd(session),
    ended_at: isOver ? timeOrNull(session.outcome?.endedAt) : null,
    change: changeView(session),
    ...progressOf(session),
    outcome: isOver ? outcomeView(stored) : null,
  };
}

export function detailOf(stored: StoredSession): SessionDetail {
  const { session, backdrop } = stored;
  return {
    ...summaryOf(stored),
    ...tableOf(session),
    expect: [...session.expect],
    seats: seatViews(session),
    rounds: session.rounds.map(roundView),
    team_prior: backdrop?.teamPrior,
  };
}

export function statusOf(stored: StoredSession): NegotiationStatus {
  const { session } = stored;
  return {
    session_id: stored.id,
    session: stored.channel.name,
    short_id: stored.shortId,
    topic: topicOf(session) ?? null,
    ...progressOf(session),
    ...tableOf(session),
    outcome: session.phase === "done" ? outcomeView(stored) : null,
  };
}

/** For a room that has had no session. */
export function emptyStatus(rules: Rules): NegotiationStatus {
  const blank = createSession({ rules }, 0);
  return {
    session_id: null,
    session: null,
    short_id: null,
    topic: null,
    ...progressOf(blank),
    ...tableOf(blank),
    active: false,
    deadline: null,
    outcome: null,
  };
}

function progressOf(session: Session): Progress {
  return {
    active: session.phase !== "done",
    state: stateOf(session),
    stage: stageOf(session),
    round: session.rounds.length,
    n_steps_total: session.rules.n_steps,
    participants: activeHandles(session),
    waiting_for: waitingFor(session),
    deadline: timeOrNull(session.deadline),
    ...qualityOf(session),
  };
}

function tableOf(session: Session): Pick<NegotiationStatus, Table> {
  return {
    ...agendaView(session),
    current_offer: session.outcome?.assignments ?? roundsOf(session).at(-1)?.offer ?? null,
    pending_replies: pendingReplies(session),
  };
}

function seatViews(session: Session): SeatView[] {
  const stances = stancesOf(session);
  return session.seats.map((seat) => ({
    ...positionOf(seat),
    kind: seat.kind,
    is_person: seat.isPerson,
    dropped: seat.isDropped,
    joined_at: new Date(seat.joinedAt).toISOString(),
    confidence: stances.get(seat.handle)?.last,
    cause: stances.get(seat.handle)?.cause,
  }));
}

function roundView(round: Round): RoundView {
  return {
    round: round.number,
    offer: round.offer,
    proposer_id: round.proposer,
    next_proposer_id: round.mayCounter ?? MEDIATOR_HANDLE,
    opened_at: new Date(round.openedAt).toISOString(),
    answers: [...round.answers],
    silent_seats: [...round.silent],
    result: round.result ?? null,
  };
}
