import type { ReactNode } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import type { Viewer } from "@/components/hooks/use-viewer";
import { ErrorNotice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { commitToPlan, type TableView } from "@/lib/modules/sessions/contract";
import { PlanCard } from "./plan-card";

interface Props {
  readonly table: TableView;
  readonly viewer: Viewer;
  readonly isLive: boolean;
}

export function PlanList({ table, viewer, isLive }: Props): ReactNode {
  const commit = useOperation(commitToPlan);
  const canCommit = isLive && table.stage === "commit" && viewer.me !== undefined;
  const wereRemade =
    table.history.filter((each) => each.type === "stage" && each.stage === "commit").length > 1;
  return (
    <Section
      id="plans"
      title="Plans"
      count={table.plans.length}
      className="scroll-mt-4"
      aside={
        <p className="text-xs text-faint">
          Each seat commits for itself. No agent commits for a person.
        </p>
      }
    >
      <ErrorNotice error={commit.error} className="mb-3" />
      {isLive && wereRemade && (
        <p role="status" className="mb-3 text-sm text-soft">
          An offer or a seat has changed, so the plans were made again and everyone chooses afresh.
        </p>
      )}
      <ul className="grid grid-cols-[repeat(auto-fit,minmax(min(15rem,100%),1fr))] gap-3">
        {table.plans.map((plan) => (
          // A plan that is made again is a new card, so that a press under way does not carry over.
          <PlanCard
            key={JSON.stringify([plan.id, plan.assignments])}
            plan={plan}
            table={table}
            ownSeat={viewer.handle}
            onCommit={
              canCommit ? () => commit.mutate({ room: table.session, plan: plan.id }) : undefined
            }
          />
        ))}
      </ul>
    </Section>
  );
}
