import type { ReactNode } from "react";
import { SelectField } from "@/components/ui/select-field";
import type { OfferView, SessionDetail } from "@/lib/modules/sessions/contract";

/** One choice for each issue, starting from the standing offer. */
export function OfferFields({ session }: { session: SessionDetail }): ReactNode {
  return session.issues.map((issue) => (
    <SelectField
      key={issue}
      name={`issue:${issue}`}
      label={issue}
      options={session.issue_options[issue] ?? []}
      defaultValue={session.current_offer?.[issue]}
    />
  ));
}

export function readOffer({ issues }: SessionDetail, field: (name: string) => string): OfferView {
  return Object.fromEntries(issues.map((issue) => [issue, field(`issue:${issue}`)]));
}
