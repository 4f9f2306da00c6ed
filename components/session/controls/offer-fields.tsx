import type { ReactNode } from "react";
import { SelectField } from "@/components/ui/select-field";
import type { OfferView, SessionDetail } from "@/lib/modules/sessions/contract";

/** One choice for each issue, starting from the standing offer. */
export function OfferFields({ session }: { session: SessionDetail }): ReactNode {
  return openIssues(session).map((issue) => (
    <SelectField
      key={issue}
      name={`issue:${issue}`}
      label={issue}
      options={session.issue_options[issue] ?? []}
      defaultValue={session.current_offer?.[issue]}
    />
  ));
}

export function readOffer(session: SessionDetail, field: (name: string) => string): OfferView {
  return Object.fromEntries(openIssues(session).map((issue) => [issue, field(`issue:${issue}`)]));
}

/** At a Table, a need that nobody offered on has no options. */
export function openIssues({ issues, issue_options }: SessionDetail): string[] {
  return issues.filter((issue) => issue_options[issue]?.length);
}
