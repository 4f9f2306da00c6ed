import { HallError } from "@/lib/errors/hall-error";
import { spellOffer } from "../agenda/spell-names";
import type { Offer } from "../mediator/situation";
import type { Answer, ReplyInput } from "../schemas/reply";
import { completeOffer } from "./offers";
import { activeHandles } from "./select";
import type { Round, Session } from "./session";

/** A reply in the one form that is stored, so that two that mean the same compare equal. */
export function readAnswer(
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
