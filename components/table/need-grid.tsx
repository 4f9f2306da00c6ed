import clsx from "clsx";
import type { ReactNode } from "react";
import { CELL, ROW_HEAD } from "@/components/session/grid-cells";
import { Section } from "@/components/ui/section";
import { formatMinutes } from "@/components/ui/wording";
import type { Sitting } from "./sitting";

export function NeedGrid({ sitting: { table, talk } }: { sitting: Sitting }): ReactNode {
  if (table.offers.length === 0 && table.needs.every(({ detail, time }) => !detail && !time))
    return null;
  const isRevised = (seat: string, need: string): boolean =>
    talk.revised.some((each) => each.seat === seat && each.needs.includes(need));

  return (
    <Section
      title="Offers"
      count={table.offers.length}
      aside={
        talk.revised.length > 0 && <p className="text-xs text-faint">Changed in talk: in bold</p>
      }
    >
      <div role="group" aria-label="Offers by need" tabIndex={0} className="card overflow-x-auto">
        <table className="w-full text-sm wrap-break-word">
          <thead>
            <tr className="border-b border-line">
              <th className={ROW_HEAD}>Need</th>
              {table.seats.map(({ handle }) => (
                <th key={handle} className={clsx(CELL, "max-w-40 min-w-24")}>
                  {handle}
                </th>
              ))}
            </tr>
          </thead>
          <tbody className="divide-y divide-line">
            {table.needs.map(({ title, detail, time }) => (
              <tr key={title}>
                <th scope="row" className={ROW_HEAD}>
                  <span className="text-ink">{title}</span>
                  <span className="block text-xs text-faint">
                    {[time, detail].filter(Boolean).join(" · ")}
                  </span>
                </th>
                {table.seats.map(({ handle }) => {
                  const offer = table.offers.find(
                    ({ seat, need }) => seat === handle && need === title,
                  );
                  const hasChanged = isRevised(handle, title);
                  return (
                    <td
                      key={handle}
                      className={clsx(CELL, hasChanged && "bg-accent-wash font-semibold")}
                    >
                      {offer?.guessed && <span title="A guess by the seat's agent">about </span>}
                      {offer ? formatMinutes(offer.minutes) : hasChanged ? "withdrawn" : "–"}
                      {offer && (
                        <span className="block text-xs font-normal whitespace-nowrap text-faint">
                          {offer.effort} effort
                        </span>
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}
