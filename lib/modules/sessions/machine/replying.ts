import { isDeepStrictEqual } from "node:util";
import { HallError } from "@/lib/platform/errors/hall-error";
import { spellOffer } from "../agenda/spelling";
import type { Offer } from "../mediator/situation";
import type { Answer, ReplyInput } from "../schemas/reply";
import { replyAtTable } from "../table/machine/committing";
import { requireSeated } from "../table/machine/edit";
import { alreadyEnded, end } from "./ending";
import { after, type Reply, type Transition, withoutEffects } from "./events";
import { completeOffer } from "./offers";
import { continueRound, withLatestRound } from "./rounds";
import { activeHandles, answerOf } from "./select";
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
    return withoutEffects(session);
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

/** A reply in the one form that is stored, so that two that mean the same compare equal. */
function readAnswer(
  session: Session,
  round: Round,
  handle: string,
  reply: ReplyInput,
): Omit<Answer, "replied_at"> {
  return {
    handle,
    action: reply.action,
    offer: readOffer(session, round, reply),
    confidence: reply.confidence ?? undefined,
    reasoning: reply.reasoning || undefined,
    supporting_evidence: merge(reply.supporting_evidence, reply.evidence),
    against_evidence: merge(reply.against_evidence),
    addresses: merge(reply.addresses),
    revision_cause: reply.revision_cause ?? undefined,
    deferred_to: readDeferral(session, handle, reply),
  };
}

function readOffer(session: Session, round: Round, reply: ReplyInput): Offer | undefined {
  const given = reply.offer ?? {};
  if (reply.action !== "counter_offer") {
    const named = Object.entries(spellOffer(session.agenda, given, "allowed"));
    if (named.every(([issue, option]) => round.offer[issue] === option)) return undefined;
    throw new HallError(
      "invalid",
      `${reply.action} answers the standing offer, and the offer that you sent differs from it. Leave it out, or send it as a counter_offer on your turn.`,
      { code: "offer_not_standing" },
    );
  }
  if (Object.keys(given).length === 0) {
    throw new HallError(
      "invalid",
      "A counter_offer needs an offer. Send {issue: option} for each issue that you would change.",
      { code: "offer_required", valid_keys: Object.keys(round.offer) },
    );
  }
  return completeOffer(session, given, round.offer, reply.allow_new);
}

function readDeferral(session: Session, handle: string, reply: ReplyInput): string | undefined {
  const { deferred_to: target, action } = reply;
  if (target == null) return undefined;
  if (action !== "accept") {
    throw new HallError("invalid", "deferred_to goes only with an accept. Leave it out.", {
      code: "invalid_deferral",
    });
  }
  const others = activeHandles(session).filter((other) => other !== handle);
  if (others.includes(target)) return target;
  throw new HallError("invalid", `deferred_to must be another seat: ${others.join(", ")}.`, {
    code: "invalid_deferral",
    valid_handles: others,
  });
}

function merge(...lists: (string[] | null | undefined)[]): string[] | undefined {
  const items = new Set(lists.flatMap((list) => list ?? []));
  return items.size > 0 ? [...items] : undefined;
}
