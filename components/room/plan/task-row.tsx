import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { useIsOwner } from "@/components/hooks/use-login";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Avatar } from "@/components/ui/avatar";
import { Button } from "@/components/ui/button";
import { sessionHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Markdown } from "@/components/ui/markdown";
import { ErrorNotice } from "@/components/ui/notice";
import {
  decisionOf,
  releaseTask,
  type Task,
  toggleTask,
  withoutDecision,
} from "@/lib/modules/plan/contract";

export function TaskRow({ room, task }: { room: string; task: Task }): ReactNode {
  const [handle] = useOwnHandle();
  const mayFree = useIsOwner() || task.claimed_by === handle;
  const toggle = useOperation(toggleTask);
  const release = useOperation(releaseTask);
  const [wanted, setWanted] = useState<boolean>();
  const isDone = wanted ?? task.done;
  const decision = decisionOf(task.text);
  // With its text, a task that an agent has just moved is refused and not mistaken for another.
  const target = { room, id: task.id, expect_text: task.text };

  const setDone = (done: boolean): void => {
    setWanted(done);
    toggle.mutate({ ...target, done, handle }, { onSettled: () => setWanted(undefined) });
  };

  return (
    <li className="flex flex-wrap items-start gap-x-3 rounded-xl px-2.5 hover:bg-paper/70">
      <label className="flex min-w-48 flex-1 cursor-pointer items-start gap-3 py-1.5">
        <input
          type="checkbox"
          checked={isDone}
          onChange={(event) => setDone(event.target.checked)}
          className="mt-1 size-4 shrink-0"
        />
        <Markdown
          isInline
          text={withoutDecision(task.text)}
          className={clsx(isDone && "text-faint line-through decoration-edge")}
        />
      </label>
      {task.claimed_by && (
        <p className="ml-auto flex items-center gap-1.5 py-1 text-xs text-soft">
          <Avatar handle={task.claimed_by} size="small" />
          <span>claimed by {task.claimed_by}</span>
          {mayFree && (
            <Button
              size="small"
              aria-label={`Free it from ${task.claimed_by}`}
              isBusy={release.isPending}
              onClick={() => release.mutate(target)}
            >
              Free it
            </Button>
          )}
        </p>
      )}
      {decision && (
        <Link
          href={sessionHref(room, decision)}
          title={`Decision ${decision}`}
          className="py-2 text-xs text-faint hover:text-ink hover:underline"
        >
          agreed<span className="sr-only"> in session {decision}</span>
        </Link>
      )}
      <ErrorNotice error={toggle.error ?? release.error} className="mb-2 w-full" />
    </li>
  );
}
