import type { Choice, NeedOffer, Plan, TableView } from "../schemas/table";
import type { LineView } from "../schemas/talk";

export function describeLine({ from, to, intent, text, source }: LineView): string {
  const speaker = source === "rules" || source === "model" ? `${from}'s hosted agent` : from;
  return `${speaker} to ${to} (${intent}): ${text}`;
}

export function describeOffer(offer: NeedOffer): string {
  return `${offer.need}: ${offer.seat}, ${describeCost(offer)}`;
}

function describeCost({ minutes, guessed, effort }: NeedOffer): string {
  return `${guessed ? "a guess of " : ""}${minutes} min, ${effort} effort`;
}

export function describeNeeds({ needs, offers }: Pick<TableView, "needs" | "offers">): string[] {
  return needs.map(({ title, detail, time, owner }) => {
    const takers = offers
      .filter((offer) => offer.need === title)
      .map((offer) => `${offer.seat} (${describeCost(offer)})`);
    const standing = owner ? `${owner} has it` : takers.join(", ") || "no offer yet";
    const about = [time, detail].filter(Boolean).join("; ");
    return `${title}${about && ` (${about})`}: ${standing}`;
  });
}

export function describePlans(plans: readonly Plan[], choices: readonly Choice[]): string[] {
  return plans.map(({ id, label, assignments, uncovered, loads, gives_up: givesUp }) => {
    const split = [
      ...Object.entries(assignments).map(([need, seat]) => `${need}=${seat}`),
      ...uncovered.map((need) => `${need} is uncovered`),
    ];
    const seats = choices.filter((choice) => choice.plan === id).map((choice) => choice.seat);
    const chosen = seats.length > 0 ? ` Chosen by ${seats.join(", ")}.` : "";
    const minutes = loads.map((load) => `${load.seat} ${load.minutes}`).join(", ");
    return `${id} (${label}): ${split.join("; ")}. Minutes: ${minutes}. ${givesUp}${chosen}`;
  });
}

/** In a change, without the commitments that stand. */
export function ownOffers({ needs, offers }: TableView, handle: string): NeedOffer[] {
  const open = needs.filter((need) => need.open).map(({ title }) => title);
  return offers.filter(({ seat, need }) => seat === handle && open.includes(need));
}
