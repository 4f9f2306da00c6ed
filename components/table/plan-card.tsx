import clsx from "clsx";
import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { Avatar } from "@/components/ui/avatar";
import { Badge } from "@/components/ui/badge";
import { HoldButton } from "@/components/ui/hold-button";
import { Meter } from "@/components/ui/meter";
import { formatMinutes } from "@/components/ui/wording";
import type { Plan, TableView } from "@/lib/modules/sessions/contract";
import { listOf } from "@/lib/platform/text/list-of";

interface Props {
  readonly plan: Plan;
  readonly table: TableView;
  readonly ownSeat?: string;
  /** Absent for a viewer who cannot commit. */
  readonly onCommit?: () => void;
}

export function PlanCard({ plan, table, ownSeat, onCommit }: Props): ReactNode {
  const choosers = table.choices.filter((each) => each.plan === plan.id).map(({ seat }) => seat);
  const isOwnChoice = choosers.some((seat) => seat === ownSeat);
  const isAgreed = table.agreed_plan === plan.id;
  const loads = plan.loads.filter(({ needs }) => needs.length > 0);
  const ownNeeds = loads.find(({ seat }) => seat === ownSeat)?.needs;
  const heaviest = Math.max(1, ...table.plans.flatMap((each) => each.loads.map((l) => l.minutes)));

  return (
    <li
      aria-label={`Plan ${plan.id}`}
      className={clsx(
        "card row-span-4 grid grid-cols-1 grid-rows-subgrid p-4 text-sm",
        (isAgreed || isOwnChoice) && "border-accent ring-1 ring-accent",
      )}
    >
      <div>
        <div className="flex items-center justify-between gap-2">
          <h3 className="display text-3xl">Plan {plan.id}</h3>
          <Badge tone={isAgreed ? "accent" : "plain"}>
            {isAgreed && "Agreed · "}
            {formatMinutes(plan.total_minutes)} in all
          </Badge>
        </div>
        <p className="mt-1 font-medium text-accent">{plan.label}</p>
      </div>
      <ul className="grid grid-cols-1 content-start gap-2.5">
        {loads.map(({ seat, needs, minutes }) => (
          <li key={seat} className="flex gap-2.5">
            <Avatar handle={seat} />
            <div className="min-w-0 flex-1">
              <p className="flex justify-between gap-2 text-xs text-faint">
                <span className={clsx("truncate", seat === ownSeat && "font-semibold text-accent")}>
                  {seat}
                </span>
                <span className="shrink-0 tabular-nums">{formatMinutes(minutes)}</span>
              </p>
              <p className={clsx(seat === ownSeat && "font-semibold")}>{needs.join(" · ")}</p>
              <Meter share={minutes / heaviest} className="mt-1" />
            </div>
          </li>
        ))}
        {plan.uncovered.length > 0 && (
          <li className="text-amber">Nobody’s: {listOf(plan.uncovered)}</li>
        )}
      </ul>
      <div className="border-t border-line pt-3">
        <p className="eyebrow text-faint">What it gives up</p>
        <p className="text-soft">{plan.gives_up}</p>
      </div>
      <div className="grid grid-cols-1 content-between gap-3">
        <p className={clsx("text-xs", choosers.length > 0 ? "font-semibold" : "text-faint")}>
          {choosers.length > 0 ? `Chosen by ${listOf(choosers)}` : "Chosen by nobody"}
        </p>
        {onCommit && isOwnChoice && (
          <p className="mb-1 flex min-h-12 items-center justify-center gap-2 rounded-full bg-accent font-semibold text-on-accent">
            <Check /> Your choice
          </p>
        )}
        {onCommit && !isOwnChoice && (
          <HoldButton
            label={`Hold to commit to ${plan.id}`}
            question={`Commit to plan ${plan.id}?`}
            consequence={`${ownNeeds ? `You take on ${listOf(ownNeeds)}.` : "It gives you no task."} You can switch until everyone has chosen the same plan.`}
            confirmLabel="Commit"
            onHeld={onCommit}
          />
        )}
      </div>
    </li>
  );
}
