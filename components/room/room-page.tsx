"use client";

import type { ReactNode } from "react";
import { ModelUsage } from "@/components/graph/model-usage";
import { usePlace } from "@/components/hooks/use-place";
import { usePlan } from "@/components/hooks/use-plan";
import { useRoom } from "@/components/hooks/use-room";
import { progressOf } from "@/components/plan/progress";
import { PageTitle } from "@/components/shell/page-title";
import { Loaded } from "@/components/ui/loaded";
import { SporePrint } from "@/components/ui/spore-print";
import { Activity } from "./activity/activity";
import { Ledger } from "./ledger";
import { PlanChips } from "./plan/plan-chips";
import { WorkInProgress } from "./plan/work-in-progress";
import { RoomTitle } from "./room-title";
import { SessionList } from "./session-list";

export function RoomPage(): ReactNode {
  const { room } = usePlace();
  const description = useRoom(room).data?.description;
  const query = usePlan(room);
  const { title, tasks = [] } = query.data ?? {};

  return (
    <>
      <PageTitle>{title ?? room}</PageTitle>
      <div className="mb-9 flex min-h-32 items-start gap-8">
        <div className="min-w-0 flex-1">
          <Loaded query={query} what="the plan">
            {(plan) => (
              <>
                <RoomTitle room={room} title={plan.title} />
                {description && (
                  <p className="mt-1 line-clamp-3 max-w-3xl text-soft">{description}</p>
                )}
                <PlanChips room={room} plan={plan} />
              </>
            )}
          </Loaded>
        </div>
        <SporePrint
          name={room}
          share={progressOf(tasks).share}
          gills={112}
          className="size-36 shrink-0 max-md:hidden"
        />
      </div>
      <div className="grid grid-cols-1 items-start gap-9 lg:grid-cols-[minmax(0,7fr)_minmax(0,5fr)]">
        <Activity room={room} />
        <div className="grid grid-cols-1 gap-9">
          {query.data && <WorkInProgress room={room} plan={query.data} />}
          <Ledger room={room} />
          <SessionList room={room} />
          <ModelUsage room={room} />
        </div>
      </div>
    </>
  );
}
