import type { ReactNode } from "react";
import { Avatar } from "@/components/ui/avatar";
import { planHref, taskHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/section";
import { formatNumber } from "@/components/ui/wording";
import { isListed, isReadyFor, type Plan, type Task } from "@/lib/modules/plan/contract";

const MOST_SHOWN = 8;

/** What is blocked or claimed. The rest of the plan is a click away. */
export function WorkInProgress({ room, plan }: { room: string; plan: Plan }): ReactNode {
  if (plan.open_count === 0) return null;
  const tasks = ["blocked", "claimed"].flatMap((state) =>
    plan.tasks.filter((task) => task.state === state && isListed(task)),
  );
  const more = tasks.length - MOST_SHOWN;

  return (
    <Section
      title="In progress"
      aside={
        <Link href={planHref(room)} className="link text-sm">
          {more > 0 && `${formatNumber(more)} more, `}
          {formatNumber(plan.tasks.filter((task) => isReadyFor(task)).length)} ready
        </Link>
      }
    >
      {tasks.length === 0 ? (
        <p className="text-sm text-faint">Nobody holds a task just now.</p>
      ) : (
        <ul className="card p-1.5">
          {tasks.slice(0, MOST_SHOWN).map((task) => (
            <li key={task.uid}>
              <Work room={room} task={task} />
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}

function Work({ room, task }: { room: string; task: Task }): ReactNode {
  const { uid, title, claimed_by, branch, steps, blocked_reason } = task;
  const progress =
    steps.length > 0 && `${steps.filter(({ done }) => done).length} of ${steps.length} steps`;
  return (
    <Link
      href={taskHref(room, uid)}
      className="flex items-start gap-3 rounded-xl px-2.5 py-2 hover:bg-paper/70"
    >
      <span className="min-w-0 flex-1">
        <span className="line-clamp-2 leading-snug">{title}</span>
        <span className="block truncate text-xs text-faint">
          {[claimed_by, branch, progress].filter(Boolean).join(" · ")}
        </span>
        {blocked_reason && (
          <span className="line-clamp-2 text-xs text-amber">Blocked: {blocked_reason}</span>
        )}
      </span>
      {claimed_by && <Avatar handle={claimed_by} />}
    </Link>
  );
}
