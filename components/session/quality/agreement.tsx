import type { ReactNode } from "react";
import { pairsOf } from "@/components/session/offer";
import { Notice } from "@/components/ui/notice";
import type { SessionDetail } from "@/lib/modules/sessions/contract";

/** What was agreed, or else whatever is nearest to that. */
export function Agreement({ session }: { session: SessionDetail }): ReactNode {
  const { change } = session;
  const { heading, pairs: all } = termsOf(session);
  const pairs = change ? all.filter(([need]) => change.needs.includes(need)) : all;
  return (
    <>
      {change && <p className="text-sm text-soft">{change.summary}</p>}
      {pairs.length > 0 && (
        <div>
          <p className="eyebrow mb-1 text-faint">{heading}</p>
          <dl className="divide-y divide-line text-sm">
            {pairs.map(([issue, option]) => (
              <div key={issue} className="flex justify-between gap-6 py-1.5">
                <dt className="max-w-1/2 shrink-0 text-soft">{issue}</dt>
                <dd className="text-right font-semibold">{option}</dd>
              </div>
            ))}
          </dl>
        </div>
      )}
      {session.outcome?.warnings?.map((warning) => (
        <Notice key={warning}>{warning}</Notice>
      ))}
    </>
  );
}

function termsOf(session: SessionDetail): { heading: string; pairs: [string, string][] } {
  const { outcome, current_offer, issues, issue_options } = session;
  if (outcome && !outcome.broken) {
    const heading = outcome.reason === "decided" ? "The decision" : "The agreement";
    return { heading, pairs: pairsOf(outcome.assignments, issues) };
  }
  if (outcome?.closest_offer) {
    return { heading: "The closest offer", pairs: pairsOf(outcome.closest_offer, issues) };
  }
  if (current_offer) return { heading: "On the table", pairs: pairsOf(current_offer, issues) };
  return {
    heading: "The agenda",
    pairs: issues.map((issue) => [issue, issue_options[issue]?.join(" · ") ?? ""]),
  };
}
