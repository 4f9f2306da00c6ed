"use client";

import { useRouter, useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { usePlace } from "@/components/hooks/use-place";
import { usePlan } from "@/components/hooks/use-plan";
import { RoomTitle } from "@/components/room/room-title";
import { PageTitle } from "@/components/shell/page-title";
import { planHref, taskHref } from "@/components/ui/hrefs";
import { Empty, Loaded } from "@/components/ui/loaded";
import { Meter } from "@/components/ui/meter";
import { formatNumber } from "@/components/ui/wording";
import type { Plan, Task } from "@/lib/modules/plan/contract";
import { Board } from "./board";
import { NewTask } from "./new-task";
import { PlanWarnings } from "./plan-warnings";
import { indexByUid, progressOf } from "./progress";
import { TaskSheet } from "./sheet/task-sheet";

export function PlanPage(): ReactNode {
  const { room } = usePlace();
  const query = usePlan(room);
  return (
    <>
      <PageTitle>{`Plan · ${query.data?.title ?? room}`}</PageTitle>
      <Loaded query={query} what="the plan">
        {(plan) => <PlanView room={room} plan={plan} />}
      </Loaded>
    </>
  );
}

function PlanView({ room, plan }: { room: string; plan: Plan }): ReactNode {
  const router = useRouter();
  const address = useSearchParams();
  const [search, setSearch] = useState("");
  const file = plan.files.find(({ slug }) => slug === address.get("file"));
  const chosen = address.get("task");

  const byUid = indexByUid(plan.tasks);
  const inScope = file?.tasks ?? plan.tasks;
  const { done, total, share } = progressOf(inScope);
  const hrefOf = (uid: string): string => taskHref(room, uid, file?.slug);

  return (
    <>
      <RoomTitle room={room} title={plan.title} />
      {total > 0 && (
        <p className="mt-2 flex items-center gap-3 text-sm text-soft tabular-nums">
          <Meter share={share} className="w-32" />
          {formatNumber(done)} of {formatNumber(total)} done
        </p>
      )}
      <PlanWarnings warnings={plan.warnings} />

      <div className="mt-6 mb-8 flex flex-wrap items-start gap-x-6 gap-y-2">
        <NewTask room={room} slug={file?.slug} className="min-w-0 flex-[3_1_20rem]" />
        {plan.tasks.length > 0 && (
          <div className="flex min-w-0 flex-[1_1_18rem] gap-2">
            <input
              type="search"
              aria-label="Find a task"
              placeholder="Find by word or name"
              value={search}
              onChange={(event) => setSearch(event.target.value)}
              className="field"
            />
            {plan.files.length > 1 && (
              <select
                aria-label="Plan file"
                value={file?.slug ?? ""}
                onChange={(event) => router.replace(planHref(room, event.target.value))}
                className="field max-w-40"
              >
                <option value="">All files</option>
                {plan.files.map(({ slug, title }) => (
                  <option key={slug} value={slug}>
                    {title}
                  </option>
                ))}
              </select>
            )}
          </div>
        )}
      </div>

      {inScope.length > 0 ? (
        <Board room={room} tasks={findTasks(inScope, search)} byUid={byUid} hrefOf={hrefOf} />
      ) : (
        plan.warnings.length === 0 && (
          <Empty>
            No tasks yet. Add one above, write a checklist in <code>plan/tasks.md</code>, or bring
            one with <code>mycelium plan import PATH</code>.
          </Empty>
        )
      )}
      {chosen && (
        <TaskSheet
          room={room}
          uid={chosen}
          byUid={byUid}
          hrefOf={hrefOf}
          onClose={() => router.replace(planHref(room, file?.slug), { scroll: false })}
        />
      )}
    </>
  );
}

function findTasks(tasks: readonly Task[], search: string): readonly Task[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return tasks;
  return tasks.filter(({ uid, text, details, claimed_by, done_by, branch }) => {
    const all = [uid, text, details, claimed_by, done_by, branch].join(" ").toLowerCase();
    return words.every((word) => all.includes(word));
  });
}
