import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { formatNumber } from "@/components/ui/wording";
import type { Task } from "@/lib/modules/plan/contract";
import { type RowProps, TaskRow } from "./task-row";

interface Props extends Omit<RowProps, "task" | "isIndented"> {
  readonly label: string;
  readonly tasks: readonly Task[];
  readonly pageSize?: number;
  readonly className?: string;
}

/** More new tasks than this are a file that was pasted, and wait their turn with the rest. */
const MOST_ARRIVALS = 20;

/** A long list is cut short, but never before a task that was added while it was open. */
export function TaskList({ label, tasks, pageSize = 100, className, ...row }: Props): ReactNode {
  const [limit, setLimit] = useState(pageSize);
  const [known] = useState(row.byUid);
  const arrivals = tasks
    .slice(limit)
    .filter(({ uid }) => !known.has(uid))
    .slice(-MOST_ARRIVALS);
  const shown = [...tasks.slice(0, limit), ...arrivals];
  const uids = new Set(shown.map(({ uid }) => uid));
  const hidden = tasks.length - shown.length;

  return (
    <div className={className}>
      <ul aria-label={label} className={clsx("grid grid-cols-1", row.isCard && "gap-2")}>
        {shown.map((task) => (
          <TaskRow
            key={task.uid}
            task={task}
            isIndented={!row.isCard && task.parent !== null && uids.has(task.parent)}
            {...row}
          />
        ))}
      </ul>
      {hidden > 0 && (
        <Button tone="quiet" size="small" className="mt-1" onClick={() => setLimit(limit + 100)}>
          Show more ({formatNumber(hidden)} left)
        </Button>
      )}
    </div>
  );
}
