import { HallError } from "@/lib/errors/hall-error";
import { forgetSeat, goOnWithout } from "@/lib/table/machine/stages";
import { end } from "./ending";
import { after, quietly, type Transition } from "./events";
import { start } from "./joining";
import { continueRound } from "./rounds";
import { activeHandles, pendingJoins } from "./select";
import type { Session } from "./session";

export function drop(session: Session, handle: string, now: number): Transition {
  const known = [...activeHandles(session), ...pendingJoins(session)];
  if (!known.includes(handle)) {
    const seats = known.length > 0 ? `Its seats are ${known.join(", ")}.` : "Nobody has joined.";
    throw new HallError("not_found", `${handle} has no seat in this session. ${seats}`, {
      code: "seat_not_found",
      seats: known,
    });
  }
  const leave = session.phase === "joining" ? leaveBeforeStart : leaveRounds;
  return after({ type: "dropped", handle }, leave(session, handle, now));
}

/** Leaves no trace, so the agent may join again. */
function leaveBeforeStart(session: Session, handle: string, now: number): Transition {
  const next = {
    ...forgetSeat(session, handle),
    seats: session.seats.filter((seat) => seat.handle !== handle),
    expect: session.expect.filter((expected) => expected !== handle),
  };
  const wasLastAwaited = pendingJoins(session).length > 0 && pendingJoins(next).length === 0;
  return wasLastAwaited && next.seats.length >= 2 ? start(next, now) : quietly(next);
}

function leaveRounds(session: Session, handle: string, now: number): Transition {
  const seats = session.seats.map((seat) =>
    seat.handle === handle ? { ...seat, isDropped: true } : seat,
  );
  const next = { ...session, seats };
  if (activeHandles(next).length < 2) return end(next, { reason: "not_enough_agents" }, now);
  const round = next.rounds.at(-1);
  if (!round || next.phase !== "answering") return goOnWithout(next, handle, now);

  // A hosted agent accepts only a round that is lost, and without this seat it may not be.
  const answers = round.answers.filter(
    (answer) => !(answer.by_agent && answer.action === "accept"),
  );
  return continueRound(next, { ...round, answers }, now);
}
