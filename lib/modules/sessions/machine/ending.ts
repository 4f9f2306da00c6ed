import { HallError } from "@/lib/platform/errors/hall-error";
import { issueNames } from "../agenda/agenda";
import type { Offer } from "../mediator/situation";
import { type Transition, withoutEffects } from "./events";
import { adoptOffer, completeOffer } from "./offers";
import { roundsOf, settledOffer, titleOf } from "./select";
import type { Outcome, Records, Session } from "./session";

export function end(session: Session, outcome: Omit<Outcome, "endedAt">, now: number): Transition {
  return withoutEffects({
    ...closeWindow(session, now),
    phase: "recording",
    rounds: session.rounds.map((round) => (round.result ? round : { ...round, result: "ended" })),
    deadline: undefined,
    outcome: { ...outcome, endedAt: now },
  });
}

export function closeWindow(session: Session, now: number): Session {
  if (session.opening) return session;
  const { window, agenda } = session;
  return {
    ...session,
    window: window && { ...window, endsAt: Math.min(window.endsAt, now) },
    opening: { topic: titleOf(session), agenda },
  };
}

export function decide(
  session: Session,
  { offer, allowNew }: { offer: Offer; allowNew?: boolean },
  now: number,
): Transition {
  const standing = (settledOffer(session) ?? roundsOf(session).at(-1))?.offer;
  const current = standing ? adoptOffer(session, standing) : session;
  const assignments = completeOffer(current, offer, standing ?? {}, allowNew);
  const settled = adoptOffer(current, assignments);

  const issues = issueNames(settled.agenda.filter(({ options }) => options.length > 0));
  const missing = issues.filter((issue) => !Object.hasOwn(assignments, issue));
  if (missing.length > 0 || issues.length === 0) {
    throw new HallError(
      "invalid",
      `No offer stands yet to complete this one from. Name an option for ${missing.join(", ") || "at least one issue"}.`,
      { code: "incomplete_offer", valid_keys: issues },
    );
  }
  return end(settled, { reason: "decided", assignments }, now);
}

/** The only way to `done`, and so the only announcement. */
export function announce(session: Session, records: Records): Transition {
  if (session.phase !== "recording") return withoutEffects(session);
  return { session: { ...session, phase: "done", records }, effects: [{ type: "announced" }] };
}

export function alreadyEnded(): HallError {
  return new HallError("conflict", "The session has ended. Await its outcome, or open a new one.", {
    code: "session_ended",
  });
}
