import type { Session } from "../../machine/session";
import { plain, section } from "../../records/markdown";
import { describeOffer, describePlans } from "./as-text";
import { changeView } from "./table";

/** What a Table adds to its episode and its decision record. */
export function tableSections(session: Session): string[] {
  if (!session.table) return [];
  const { offers, sharedSlots, plans, choices } = session.table;
  const change = changeView(session);
  const list = (items: readonly string[]): string =>
    items.map((item) => `- ${plain(item)}`).join("\n");
  return [
    ...section(
      "## Change",
      change && plain(`${change.summary} The rest of ${change.session} stands.`),
    ),
    ...section("## Offers", list(offers.map(describeOffer))),
    ...section("## Times that everyone shares", list(sharedSlots)),
    ...section("## Plans", list(describePlans(plans, choices))),
  ];
}
