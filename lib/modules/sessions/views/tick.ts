import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { activeSeats, answerOf, lastAnswered, latestRound, titleOf } from "../machine/select";
import type { Round, Session } from "../machine/session";
import { actionSchema } from "../schemas/reply";
import type { Tick } from "../schemas/tick";
import type { StoredSession } from "../store/stored-session";
import { timeOf } from "../table/machine/edit";
import { talkOf } from "../table/machine/select";
import { changeView } from "../table/views/table";
import { lineView } from "../table/views/talk";
import { agendaView, positionOf, timeOrNull } from "./parts";

/** The public tick of the latest round. It leaves out others' confidence, which would anchor. */
export function tickOf({ id, channel, session, backdrop }: StoredSession, handle: string): Tick {
  const round = latestRound(session);
  const previous = session.rounds.at(-2);
  const { table } = session;
  const canCounter = round.mayCounter === handle;
  return {
    session: channel.name,
    session_id: id,
    topic: titleOf(session),
    participant_id: handle,
    round: round.number,
    n_steps_total: session.rules.n_steps,
    action: "respond",
    allowed_actions: table
      ? ["accept", "walk_away"]
      : actionSchema.options.filter((action) => canCounter || action !== "counter_offer"),
    can_counter_offer: canCounter,
    current_offer: round.offer,
    proposer_id: round.proposer,
    next_proposer_id: round.mayCounter ?? MEDIATOR_HANDLE,
    ...agendaView(session),
    your_last_action: answerOf(lastAnswered(session.rounds, handle), handle)?.action ?? null,
    prior_round_outcome: previous?.result ?? "first_round",
    positions: activeSeats(session).map(positionOf),
    last_round: (previous?.answers ?? []).map(({ confidence, replied_at, ...said }) => said),
    silent_seats: [...(previous?.silent ?? [])],
    deadline: timeOrNull(session.deadline),
    plan_open_tasks: [...(backdrop?.openTasks ?? [])],
    talk: linesSince(session, previous),
    plans: table?.plans.slice(),
    choices: table?.choices.slice(),
    change: changeView(session),
    precedents: backdrop?.precedents?.slice(),
    team_prior: backdrop?.teamPrior,
  };
}

function linesSince(session: Session, previous: Round | undefined): Tick["talk"] {
  const since = timeOf(previous?.openedAt ?? 0);
  const lines = talkOf(session).lines.filter(({ signed }) => signed.ts >= since);
  return lines.length > 0 ? lines.map((line) => lineView(session, line)) : undefined;
}
