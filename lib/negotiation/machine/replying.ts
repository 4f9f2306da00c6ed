import { isDeepStrictEqual } from "node:util";
import { HallError } from "@/lib/errors/hall-error";
import { replyAtTable } from "@/lib/table/machine/committing";
import { requireSeated } from "@/lib/table/machine/edit";
import type { Answer, ReplyInput } from "../schemas/reply";
import { alreadyEnded, end } from "./ending";
import { after, quietly, type Reply, type Transition } from "./events";
import { readAnswer } from "./read-answer";
import { continueRound, withLatestRound } from "./rounds";
import { answerOf } from "./select";
import type { Round, Session } from "./session";

export function reply(
  session: Session,
  { handle, reply: input, byAgent }: Reply,
  now: number,
): Transition {
  requireSeated(session, handle);
  if (session.phase === "talking") {
    throw conflict(
      "talk_open",
      "The seats are talking, and nothing is on offer yet. Say a line or pass, then await your tick.",
    );
  }
  if (session.table) return replyAtTable(session, handle, input, now);
  const round = requireNamedRound(session, handle, input);
  const earlier = answerOf(round, handle);
  if (earlier && isSameAnswer(earlier, readAnswer(session, round, handle, input))) {
    return quietly(session);
  }
  requireTurn(session, round, handle, input);

  const answer = {
    ...readAnswer(session, round, handle, input),
    by_agent: byAgent,
    replied_at: new Date(now).toISOString(),
  };
  const answered = { ...round, answers: [...round.answers, answer] };
  const walkOut = { reason: "walked_away", by: handle, note: answer.reasoning } as const;
  return after(
    { type: "replied", handle },
    answer.action === "walk_away"
      ? end(withLatestRound(session, answered), walkOut, now)
      : continueRound(session, answered, now),
  );
}

function requireNamedRound(session: Session, handle: string, input: ReplyInput): Round {
  const round = session.rounds.at(-1);
  if (!round) {
    if (session.outcome) throw alreadyEnded();
    throw conflict("no_open_round", "The rounds have not started. Await your tick, then reply.");
  }
  if (input.round == null || input.round === round.number) return round;
  if (session.outcome) throw alreadyEnded();
  const given = answerOf(session.rounds[input.round - 1], handle);
  const kept = given ? ` Your ${given.action} in round ${input.round} is on record.` : "";
  throw conflict(
    "stale_round",
    `This reply is for round ${input.round}, but the session is in round ${round.number}.${kept} Read the current tick and answer that.`,
    { current_round: round.number },
  );
}

function requireTurn(session: Session, round: Round, handle: string, input: ReplyInput): void {
  if (session.outcome) throw alreadyEnded();
  const earlier = answerOf(round, handle);
  if (earlier) {
    throw conflict(
      "already_replied",
      `You answered round ${round.number} with ${earlier.action}, and an answer cannot be changed. Await the next tick.`,
    );
  }
  if (session.phase !== "answering") {
    throw conflict("no_open_round", `Round ${round.number} has run out. Await the next tick.`);
  }
  if (input.action === "counter_offer" && round.mayCounter !== handle) {
    const who = round.mayCounter ? `Only ${round.mayCounter}` : "No seat";
    throw conflict(
      "not_your_turn",
      `${who} may counter in round ${round.number}. Accept or reject, and say in reasoning what you would change.`,
    );
  }
}

/** Compared as JSON, since a stored answer has lost its undefined fields. */
function isSameAnswer(stored: Answer, given: Omit<Answer, "replied_at">): boolean {
  const asJson = (answer: object): unknown =>
    JSON.parse(JSON.stringify({ ...answer, by_agent: undefined, replied_at: undefined }));
  return isDeepStrictEqual(asJson(stored), asJson(given));
}

function conflict(code: string, detail: string, fields?: Record<string, unknown>): HallError {
  return new HallError("conflict", detail, { code, ...fields });
}
