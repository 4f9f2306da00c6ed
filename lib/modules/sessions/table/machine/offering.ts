import { HallError } from "@/lib/platform/errors/hall-error";
import { alreadyEnded } from "../../machine/ending";
import type { Transition } from "../../machine/events";
import type { Session } from "../../machine/session";
import { statedMinutes } from "../plans/time";
import type { Moment, NeedOffer } from "../schemas/table";
import type { Table } from "../state";
import { startPlanning } from "./committing";
import {
  requireSeated,
  requireTable,
  spellNeed,
  timeOf,
  withOwnAgent,
  withTable,
  withTalk,
} from "./edit";
import { isBeforePlans, openNeeds, talkOf } from "./select";
import { continueStage } from "./stages";
import type { Offering } from "./step-table";

/**
 * A seat may change its offers from the moment that it joins until the plans are made. A person may
 * still do so then, and the plans are made again.
 */
export function changeOffers(session: Session, offering: Offering, now: number): Transition {
  const table = requireTable(session);
  const seat = requireSeated(session, offering.handle);
  if (session.outcome) throw alreadyEnded();
  const isPersons = seat.isPerson && [undefined, "ui", "rest"].includes(offering.agentDoor);
  if (!isBeforePlans(session) && !isPersons) {
    throw new HallError("conflict", "The plans are made, so offers are closed. Choose a plan.", {
      code: "offers_closed",
    });
  }

  const own = { seat: seat.handle, at: timeOf(now) };
  const standing = (need: string): NeedOffer | undefined =>
    table.offers.find((offer) => offer.seat === seat.handle && offer.need === need);
  const withdrawn = (offering.withdraw ?? [])
    .map((need) => spellOpenNeed(table, need))
    .filter(standing);
  const made = (offering.offer ?? [])
    .map(({ need, minutes, effort, guessed }) => ({
      ...own,
      need: spellOpenNeed(table, need),
      minutes,
      effort,
      ...(guessed && { guessed }),
    }))
    .filter(
      ({ need, minutes, effort, guessed }) =>
        standing(need)?.minutes !== minutes ||
        standing(need)?.effort !== effort ||
        standing(need)?.guessed !== guessed,
    );

  const touched = [...withdrawn, ...made.map((offer) => offer.need)];
  const acting = withOwnAgent(session, seat, offering.agentDoor);
  if (touched.length === 0) return continueStage(acting, now);

  const kept = table.offers.filter((offer) => !touched.some((need) => standing(need) === offer));
  const offers = lowerGuesses([...kept, ...made]);
  const moments: Moment[] = [
    ...withdrawn.map((need) => ({ type: "withdraw" as const, ...own, need })),
    ...offers
      .filter((offer) => !kept.includes(offer))
      .map((offer) => ({ type: "offer" as const, ...offer, at: own.at })),
  ];
  const refusals = offering.declines ? withdrawn.map((need) => ({ seat: seat.handle, need })) : [];
  const stillDeclined = table.declined.filter(
    (each) => each.seat !== seat.handle || made.every(({ need }) => need !== each.need),
  );
  const declined = [...stillDeclined, ...refusals];
  const changed = withTable(acting, { offers, declined }, ...moments);
  if (session.phase === "committing") return startPlanning(changed, now);
  return continueStage(noteRevision(changed, seat.handle, touched), now);
}

/**
 * A guess gives way to what other seats say of the same need, so that it does not decide between
 * plans. It never rises, since only the vault knows whether more would fit in its person's time.
 */
function lowerGuesses(offers: readonly NeedOffer[]): NeedOffer[] {
  return offers.map((offer) => {
    const minutes = offer.guessed ? statedMinutes(offers, offer.need) : undefined;
    return minutes !== undefined && minutes < offer.minutes ? { ...offer, minutes } : offer;
  });
}

function spellOpenNeed(table: Table, given: string): string {
  const need = spellNeed(table, given);
  const open = openNeeds(table).map(({ title }) => title);
  if (open.includes(need)) return need;
  throw new HallError(
    "conflict",
    `"${need}" stays as agreed. This change reopens only: ${open.join("; ")}.`,
    {
      code: "need_not_open",
      valid_keys: open,
    },
  );
}

function noteRevision(session: Session, seat: string, needs: readonly string[]): Session {
  if (session.phase !== "talking") return session;
  const { revised } = talkOf(session);
  const earlier = revised.find((entry) => entry.seat === seat);
  const entry = { seat, needs: [...new Set([...(earlier?.needs ?? []), ...needs])] };
  return withTalk(session, {
    revised: earlier ? revised.with(revised.indexOf(earlier), entry) : [...revised, entry],
  });
}
