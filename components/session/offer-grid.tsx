import clsx from "clsx";
import type { ReactNode } from "react";
import { Section } from "@/components/ui/section";
import { spaced } from "@/components/ui/wording";
import type { RoundView, SessionDetail } from "@/lib/modules/sessions/contract";
import { CELL, ROW_HEAD } from "./grid-cells";
import { Mark } from "./narrated";

export function OfferGrid({ session }: { session: SessionDetail }): ReactNode {
  const { rounds, issues, seats } = session;
  return (
    <Section
      title="Offers by round"
      aside={<p className="text-xs text-faint">Changes are in bold</p>}
    >
      <div role="group" aria-label="Offers" tabIndex={0} className="card relative overflow-x-auto">
        <table className="w-full text-sm wrap-break-word">
          <thead>
            <tr className="border-b border-line">
              <th className={ROW_HEAD}>Round</th>
              {rounds.map(({ round, result }) => (
                <th
                  key={round}
                  className={clsx(CELL, "min-w-28", result === "agreed" && "text-accent")}
                >
                  {round} <span className="text-xs font-normal">{spaced(result ?? "open")}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {issues.map((issue) => (
              <tr key={issue}>
                <th scope="row" className={ROW_HEAD}>
                  {issue}
                </th>
                {rounds.map((round, index) => {
                  const option = optionOf(round, issue);
                  const hasChanged = index > 0 && option !== optionOf(rounds[index - 1], issue);
                  return (
                    <td
                      key={round.round}
                      className={clsx(CELL, hasChanged && "bg-accent-wash font-semibold")}
                    >
                      {option}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
          <tbody className="border-t border-line">
            {seats.map(({ handle }) => (
              <tr key={handle}>
                <th scope="row" className={ROW_HEAD}>
                  {handle}
                </th>
                {rounds.map((round) => (
                  <td key={round.round} className={clsx(CELL, "text-xs text-soft")}>
                    <Vote round={round} handle={handle} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}

/** An issue added later is missing from the earlier offers, and may be called `constructor`. */
function optionOf(round: RoundView | undefined, issue: string): string | undefined {
  return round && Object.hasOwn(round.offer, issue) ? round.offer[issue] : "–";
}

function Vote({ round, handle }: { round: RoundView; handle: string }): ReactNode {
  const answer = round.answers.find((each) => each.handle === handle);
  if (!answer) return round.silent_seats.includes(handle) ? "silent" : "–";
  return (
    <span className="flex items-center gap-1.5 leading-5 whitespace-nowrap">
      <Mark mark={answer.action} />
      {answer.deferred_to ? "defer" : spaced(answer.action)}
    </span>
  );
}
