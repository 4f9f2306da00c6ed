import type { Session } from "@/lib/negotiation/machine/session";
import { plain, section } from "@/lib/negotiation/records/markdown";
import { describeOffer, describePlans } from "./as-text";

/** What a Table adds to its episode and its decision record. */
export function tableSections({ table }: Session): string[] {
  if (!table) return [];
  const { change, offers, sharedSlots, plans, choices } = table;
  const list = (items: readonly string[]): string =>
    items.map((item) => `- ${plain(item)}`).join("\n");
  return [
    ...section(
      "## Change",
      change &&
        `**${plain(change.by)}** reopened ${plain(change.needs.join("; "))}, from ${plain(change.session)}.`,
    ),
    ...section("## Offers", list(offers.map(describeOffer))),
    ...section("## Times that everyone shares", list(sharedSlots)),
    ...section("## Plans", list(describePlans(plans, choices))),
  ];
}
