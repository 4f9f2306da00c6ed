import type { Session } from "../../machine/session";
import type { StoredSession } from "../../store/stored-session";
import { timeOrNull } from "../../views/parts";
import { awaitedAgents, awaitedSeats, talkOf } from "../machine/select";
import type { LineView, TalkStage, TalkView } from "../schemas/talk";
import type { Line } from "../state";

export function talkView({ channel, session }: StoredSession): TalkView {
  const { round, lines, stops, revised } = talkOf(session);
  const open = session.phase === "talking";
  return {
    session: channel.name,
    open,
    round,
    rounds: session.talkRules.rounds,
    stage: talkStageOf(session),
    waiting_for: open ? awaitedSeats(session).map((seat) => seat.handle) : [],
    deadline: open && awaitedAgents(session).length > 0 ? timeOrNull(session.deadline) : null,
    thread: lines.map((line) => lineView(session, line)),
    stops: [...stops],
    revised: [...revised],
  };
}

/** For a room that has had no session. */
export function emptyTalk(rounds: number): TalkView {
  const nothing = { waiting_for: [], deadline: null, thread: [], stops: [], revised: [] };
  return { session: null, open: false, round: 0, rounds, stage: "start", ...nothing };
}

export function lineView(session: Session, { signed, to, round, source }: Line): LineView {
  const { event_id: id, seq, sender: from, payload, ts } = signed;
  const { intent, text, re = null } = payload;
  return { id, seq, from, to, intent, text, re, stage: talkStageOf(session), round, ts, source };
}

function talkStageOf({ table }: Session): TalkStage {
  return table?.change ? "change" : "start";
}
