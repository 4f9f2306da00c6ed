import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { answerOf, lastAnswered, outcomeOf, roundsOf, titleOf } from "../machine/select";
import type { Round } from "../machine/session";
import { qualityOf } from "../quality/measure-quality";
import type { Envelope } from "../schemas/envelope";
import type { StoredSession } from "../store/stored-session";
import { optionsByIssue, positionOf } from "../views/parts";
import { episodeUrn, exchangeId } from "./names";

export interface Letter {
  readonly kind: Envelope["header"]["kind"];
  readonly subkind?: string;
  readonly id: string;
  readonly parents: readonly string[];
  readonly from: string;
  readonly to: readonly string[];
  readonly payload: Envelope["payload"];
}

export function envelope(episode: string, topic: string, letter: Letter): Envelope {
  const { kind, subkind, id, parents, from, to, payload } = letter;
  const receivers = to.map((handle) => ({ id: handle, role: "receiver" }));
  return {
    header: {
      protocol: "SSTP",
      subprotocol: "mycelium",
      kind,
      subkind,
      participants: { actors: [{ id: from, role: "sender" }, ...receivers] },
      message: { id, parents: [...parents], episode },
      context: { topic },
    },
    payload,
  };
}

/** Every envelope of a session that has ended, each after its parents. */
export function episodeEnvelopes(stored: StoredSession): Envelope[] {
  const exchanges = roundsOf(stored.session).flatMap((round) => [
    ...round.asked.map((handle) => tickEnvelope(stored, round, handle)),
    ...round.answers.map(({ handle }) => replyEnvelope(stored, round, handle)),
  ]);
  return [intentEnvelope(stored), ...exchanges, commitEnvelope(stored)];
}

export function intentEnvelope(stored: StoredSession): Envelope {
  const { seats, opening } = stored.session;
  const data = {
    issue_options: optionsByIssue(opening?.agenda ?? []),
    positions: seats.map(positionOf),
  };
  return inEpisode(stored, {
    kind: "intent",
    id: intentId(stored),
    parents: [],
    from: MEDIATOR_HANDLE,
    to: seats.map((seat) => seat.handle),
    payload: { type: "opening", data },
  });
}

export function tickEnvelope(stored: StoredSession, round: Round, handle: string): Envelope {
  const earlier = stored.session.rounds.slice(0, round.number - 1);
  const data = {
    round: round.number,
    current_offer: round.offer,
    proposer_id: round.proposer,
    can_counter_offer: round.mayCounter === handle,
  };
  return inEpisode(stored, {
    kind: "exchange",
    id: exchangeId(stored.shortId, round.number, "tick", handle),
    parents: [lastReplyId(stored, earlier, handle) ?? intentId(stored)],
    from: MEDIATOR_HANDLE,
    to: [handle],
    payload: { type: "tick", data },
  });
}

export function replyEnvelope(stored: StoredSession, round: Round, handle: string): Envelope {
  return inEpisode(stored, {
    kind: "exchange",
    id: exchangeId(stored.shortId, round.number, "reply", handle),
    parents: [exchangeId(stored.shortId, round.number, "tick", handle)],
    from: handle,
    to: [MEDIATOR_HANDLE],
    payload: { type: "reply", data: { round: round.number, ...answerOf(round, handle) } },
  });
}

export function commitEnvelope(stored: StoredSession): Envelope {
  const { session } = stored;
  const { reason, assignments } = outcomeOf(session);
  const handles = session.seats.map((seat) => seat.handle);
  const replies = handles.flatMap((handle) => lastReplyId(stored, roundsOf(session), handle) ?? []);
  const data = { reason, assignments: assignments ?? {}, metrics: qualityOf(session).metrics };
  return inEpisode(stored, {
    kind: "commit",
    subkind: assignments ? "converged" : "abort",
    id: `${stored.shortId}:commit`,
    parents: replies.length > 0 ? replies : [intentId(stored)],
    from: MEDIATOR_HANDLE,
    to: handles,
    payload: { type: "consensus", data },
  });
}

/** A default topic moves with the agenda. Envelopes keep the first, so that none ever changes. */
function inEpisode({ channel, shortId, session }: StoredSession, letter: Letter): Envelope {
  const topic = letter.kind === "commit" ? undefined : session.opening?.topic;
  return envelope(episodeUrn(channel.room.name, shortId), topic ?? titleOf(session), letter);
}

function intentId({ shortId }: StoredSession): string {
  return `${shortId}:intent`;
}

function lastReplyId(
  { shortId }: StoredSession,
  rounds: readonly Round[],
  handle: string,
): string | undefined {
  const round = lastAnswered(rounds, handle);
  return round && exchangeId(shortId, round.number, "reply", handle);
}
