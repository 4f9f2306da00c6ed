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
      <ul className="grid grid-cols-[repeat(auto-fit,minmax(min(15rem,100%),1fr))] gap-3">
        {table.plans.map((plan) => (
          <PlanCard
            key={plan.id}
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
