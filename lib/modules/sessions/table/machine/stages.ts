import { HallError } from "@/lib/platform/errors/hall-error";
import { alreadyEnded } from "../../machine/ending";
import { type Transition, withoutEffects } from "../../machine/events";
import { stageOf } from "../../machine/select";
import type { Session } from "../../machine/session";
import type { Stage } from "../schemas/table";
import { failCommit, startPlanning } from "./committing";
import { enter, requireSeated, requireTable, withTable } from "./edit";
import { awaitedSeats, isBeforePlans, isHosted } from "./select";
import { closeTalk, continueTalk, openTalk, stopWaiting } from "./talking";

/** What follows the join window. */
export function openStages(session: Session, now: number): Transition {
  return session.table
    ? continueStage(enter(session, "briefing", now), now)
    : openTalk(session, now);
}

export function markReady(
  session: Session,
  { handle, stage }: { handle: string; stage?: "brief" | "offers" },
  now: number,
): Transition {
  const seat = requireSeated(session, handle);
  // On plain issues a person's brief holds nothing up, so there is nothing to record.
  if (!isBeforePlans(session) || (!session.table && isHosted(seat))) return withoutEffects(session);
  const { ready, offers } = requireTable(session);

  // An agent that has made its offers early is done with both stages at once.
  const hasOffered = !isHosted(seat) && offers.some((offer) => offer.seat === handle);
  const isPastBrief = session.phase !== "joining" && session.phase !== "briefing";
  const isDoneOffering = stage ? stage === "offers" : isPastBrief || hasOffered;
  if ((isDoneOffering ? ready.offers : ready.brief).includes(handle))
    return withoutEffects(session);

  const brief = [...new Set([...ready.brief, handle])];
  const next = { brief, offers: isDoneOffering ? [...ready.offers, handle] : ready.offers };
  return continueStage(withTable(session, { ready: next }), now);
}

/** Closes the stage if it has nobody left to wait for. */
export function continueStage(session: Session, now: number): Transition {
  if (session.phase === "talking") return continueTalk(session, now);
  const isWaiting = session.phase === "briefing" || session.phase === "offering";
  return isWaiting && awaitedSeats(session).length === 0
    ? closeStage(session, now)
    : withoutEffects(session);
}

export function advance(session: Session, from: Stage | undefined, now: number): Transition {
  if (from !== undefined && from !== stageOf(session)) return withoutEffects(session);
  if (session.outcome) throw alreadyEnded();
  if (isBeforePlans(session)) return closeStage(session, now);
  throw new HallError(
    "conflict",
    "Only the seats can end this stage. Wait for them, drop a seat that is gone, or abort.",
    { code: "nothing_to_advance" },
  );
}

export function expireStage(session: Session, now: number): Transition {
  if (session.phase === "committing") return failCommit(session, now);
  return session.phase === "talking" ? stopWaiting(session, now) : closeStage(session, now);
}

function closeStage(session: Session, now: number): Transition {
  if (session.phase === "briefing") return continueStage(enter(session, "offering", now), now);
  if (session.phase === "talking") return closeTalk(session, now);
  return withoutEffects({ ...session, phase: "comparing", deadline: undefined });
}

export function shareSlots(
  session: Session,
  sharedSlots: readonly string[],
  now: number,
): Transition {
  if (session.phase !== "comparing") return withoutEffects(session);
  return openTalk(withTable(session, { sharedSlots }), now);
}

/** After a seat is dropped. Plans that counted on it are made again, and all choose afresh. */
export function goOnWithout(session: Session, handle: string, now: number): Transition {
  const left = forgetSeat(session, handle);
  return left.phase === "committing" ? startPlanning(left, now) : continueStage(left, now);
}

export function forgetSeat(session: Session, handle: string): Session {
  if (!session.table) return session;
  const { offers, ready } = session.table;
  const others = (handles: readonly string[]): string[] => handles.filter((one) => one !== handle);
  return withTable(session, {
    offers: offers.filter((offer) => offer.seat !== handle),
    ready: { brief: others(ready.brief), offers: others(ready.offers) },
  });
}
