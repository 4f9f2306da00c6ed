import clsx from "clsx";
import type { ReactNode } from "react";
import { topicOf } from "@/components/session/describe-session";
import { pairsOf } from "@/components/session/offer";
import type { Sitting } from "@/components/table/sitting";
import { Avatar } from "@/components/ui/avatar";
import { countOf } from "@/components/ui/wording";
import type { TableView } from "@/lib/modules/sessions/contract";
import { listOf } from "@/lib/platform/text/list-of";

/** The grids under the Table list them all. */
const MOST_ROWS = 6;
const MOST_AVATARS = 3;

/** What is being decided, over its needs with their takers, or its issues with the standing offer. */
export function Goal({ sitting }: { sitting: Sitting }): ReactNode {
  const { session, table } = sitting;
  const offer = new Map(pairsOf(session.current_offer ?? {}));
  const rows =
    table.kind === "needs"
      ? table.needs.map((need) => ({
          name: need.title,
          value: <Takers table={table} need={need} />,
        }))
      : session.issues.map((name) => ({
          name,
          value: offer.get(name) ?? (
            <Unsettled>{countOf(session.issue_options[name]?.length ?? 0, "option")}</Unsettled>
          ),
        }));

  return (
    <div className="px-3 py-3 @3xs:px-5 @3xs:py-4">
      <p
        dir="auto"
        title={topicOf(session)}
        className="display line-clamp-4 pb-1 text-center text-xl @3xs:text-[1.7rem]"
      >
        {topicOf(session)}
      </p>
      <dl className="divide-y divide-line text-xs not-empty:mt-1 @3xs:text-sm">
        {rows.slice(0, MOST_ROWS).map(({ name, value }) => (
          <div key={name} className="flex flex-wrap items-center justify-between gap-x-3 py-1">
            <dt title={name} className="truncate text-soft">
              {name}
            </dt>
            <dd key={offer.get(name)} className="ml-auto animate-arrive truncate font-semibold">
              {value}
            </dd>
          </div>
        ))}
      </dl>
      {rows.length > MOST_ROWS && (
        <p className="text-center text-xs text-faint">and {rows.length - MOST_ROWS} more</p>
      )}
      {table.shared_slots.length > 0 && (
        <p className="mt-1.5 line-clamp-2 text-center text-xs text-accent">
          All can make {listOf(table.shared_slots)}
        </p>
      )}
    </div>
  );
}

function Takers({
  table,
  need,
}: {
  table: TableView;
  need: TableView["needs"][number];
}): ReactNode {
  if (need.owner) return need.owner;
  const seats = table.offers.filter((offer) => offer.need === need.title).map(({ seat }) => seat);
  if (seats.length === 0) {
    if (table.agreed_plan) return <Unsettled isWorrying>nobody’s</Unsettled>;
    const isLate = table.stage !== "join" && table.stage !== "brief";
    return <Unsettled isWorrying={isLate}>{isLate ? "uncovered" : "open"}</Unsettled>;
  }
  return (
    <span
      title={listOf(seats)}
      className="flex items-center gap-0.5 text-xs font-normal text-faint"
    >
      <span className="sr-only">Offered by {listOf(seats)}</span>
      {seats.slice(0, MOST_AVATARS).map((seat) => (
        <Avatar key={seat} handle={seat} size="small" />
      ))}
      {seats.length > MOST_AVATARS && <span aria-hidden>+{seats.length - MOST_AVATARS}</span>}
    </span>
  );
}

function Unsettled(props: { isWorrying?: boolean; children: string }): ReactNode {
  return (
    <span className={clsx("text-xs font-normal", props.isWorrying ? "text-amber" : "text-faint")}>
      {props.children}
    </span>
  );
}
