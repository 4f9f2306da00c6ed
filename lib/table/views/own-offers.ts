import type { NeedOffer, TableView } from "../schemas/table";

/** In a change, without the commitments that stand. */
export function ownOffers({ needs, offers }: TableView, handle: string): NeedOffer[] {
  const open = needs.filter((need) => need.open).map(({ title }) => title);
  return offers.filter(({ seat, need }) => seat === handle && open.includes(need));
}
