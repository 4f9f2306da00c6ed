import clsx from "clsx";
import type { ReactNode } from "react";
import { Deadline } from "@/components/session/deadline";
import type { Stage, TableView } from "@/lib/modules/sessions/contract";
import { describeStage } from "./describe-stage";
import type { Sitting } from "./sitting";

const STAGES: Record<TableView["kind"], readonly Stage[]> = {
  needs: ["join", "brief", "offers", "talk", "commit", "done"],
  issues: ["join", "talk", "rounds", "done"],
};

/** In a replay, `step` says what has just happened. */
export function Caption({ sitting, step }: { sitting: Sitting; step?: string }): ReactNode {
  const { kind, stage, deadline } = sitting.table;
  const { headline, detail } = describeStage(sitting);
  const reached = STAGES[kind].indexOf(stage);

  return (
    <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 flex-1 basis-72 text-sm text-soft">
        <div role="status" aria-label="Stage" className="inline">
          <h2 className="font-serif text-[1.7rem] leading-tight font-semibold text-ink lining-nums">
            {headline}
          </h2>
          {step ?? detail}
        </div>{" "}
        {deadline && (
          <span className="ml-1 text-xs text-faint">
            <Deadline stage={stage} until={deadline} />
          </span>
        )}
      </div>
      <ol aria-label="Stages" className="flex gap-1 pt-2 max-sm:w-full">
        {STAGES[kind].map((each, index) => (
          <li
            key={each}
            aria-current={index === reached ? "step" : undefined}
            className={clsx(
              "flex-1 border-t-3 pt-1 text-xs whitespace-nowrap capitalize transition-colors sm:w-14 sm:flex-none",
              index <= reached ? "border-accent" : "border-line",
              index === reached ? "font-semibold text-accent" : "text-faint",
            )}
          >
            {each}
          </li>
        ))}
      </ol>
    </div>
  );
}
