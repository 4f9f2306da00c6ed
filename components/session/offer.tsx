import type { ReactNode } from "react";
import type { OfferView } from "@/lib/modules/sessions/contract";

/** An object reorders keys such as `2025`, so the agenda's order is used where it is known. */
export function pairsOf(offer: OfferView, issues: readonly string[] = []): [string, string][] {
  return Object.entries(offer).sort(([a], [b]) => issues.indexOf(a) - issues.indexOf(b));
}

export function Offer({
  offer,
  issues,
}: {
  offer: OfferView;
  issues?: readonly string[];
}): ReactNode {
  return pairsOf(offer, issues).map(([issue, option]) => (
    <span
      key={issue}
      className="my-0.5 mr-1 inline-block rounded-md border border-line bg-card px-1.5 text-xs leading-5 font-normal text-ink"
    >
      <span className="text-faint">{issue}:</span> {option}{" "}
    </span>
  ));
}
