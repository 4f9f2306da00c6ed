import clsx from "clsx";
import { ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { sessionHref, taskHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { Markdown } from "@/components/ui/markdown";
import { Ago } from "@/components/ui/time";
import { BY_HAND } from "@/lib/modules/memory/contract";
import { decisionOf, isOpen, type Task } from "@/lib/modules/plan/contract";
import { Holder, type OnError, TaskBox } from "./task-controls";

export interface RowProps {
  readonly room: string;
  readonly task: Task;
  /** Every task of the plan, to name those that this one waits on. */
  readonly byUid: ReadonlyMap<string, Task>;
  readonly onError: OnError;
  /** Where a click on it leads, if not to the plan with nothing else chosen. */
  readonly hrefOf?: (uid: string) => string;
  /** In a narrow column the facts go under the title. */
  readonly isCard?: boolean;
  readonly isIndented?: boolean;
}

export function TaskRow(props: RowProps): ReactNode {
  const { room, task, onError, hrefOf, isCard, isIndented } = props;
  return (
    <li
      className={clsx(
        "relative flex items-start gap-3 rounded-xl",
        isCard ? "card px-3 py-2.5 hover:border-edge" : "px-2.5 py-1.5 hover:bg-paper/70",
        isIndented && "ml-7",
      )}
    >
      <TaskBox room={room} task={task} label={task.title} onError={onError} />
      <div
        className={clsx(
          "flex min-w-0 flex-1 flex-wrap gap-x-4 gap-y-1",
          !isCard && "items-baseline",
        )}
      >
        <div className={clsx("min-w-0", isCard ? "line-clamp-4 w-full" : "flex-[1_1_12rem]")}>
          <Markdown
            isInline
            text={task.title}
            className={clsx(
              "leading-snug [&_a]:relative [&_a]:z-10",
              !isOpen(task) && "text-faint line-through decoration-edge",
            )}
          />
        </div>
        <Link
          href={hrefOf?.(task.uid) ?? taskHref(room, task.uid)}
          scroll={!hrefOf}
          aria-label={`Open ${task.title}`}
          className="absolute inset-0 rounded-xl -outline-offset-2"
        />
        <Facts {...props} />
      </div>
    </li>
  );
}

function Facts({ room, task, byUid, onError, isCard }: RowProps): ReactNode {
  const { priority, owners, steps, state, claimed_by, waiting_on } = task;
  const decision = decisionOf(task.text);
  const parent = isCard && task.parent ? byUid.get(task.parent) : undefined;
  const awaited = byUid.get(waiting_on[0] ?? "");

  return (
    <div className="flex min-w-0 flex-wrap items-center gap-x-2.5 gap-y-1 text-xs text-faint empty:hidden">
      {isOpen(task) && priority !== "normal" && (
        <Badge tone={priority === "low" ? "plain" : "accent"}>{priority}</Badge>
      )}
      {steps.length > 0 && (
        <span className="inline-flex items-center gap-1 tabular-nums">
          <ListChecks />
          {steps.filter(({ done }) => done).length} of {steps.length}
          <span className="sr-only">steps</span>
        </span>
      )}
      {isOpen(task) && !claimed_by && owners.length > 0 && <span>for {owners.join(", ")}</span>}
      {parent && <span className="truncate">a step of {parent.title}</span>}
      {state === "waiting" && awaited && (
        <span className="flex max-w-72 min-w-0 gap-1">
          <span className="truncate">after {awaited.title}</span>
          {waiting_on.length > 1 && <span className="shrink-0">+{waiting_on.length - 1}</span>}
        </span>
      )}
      {state === "blocked" && <span className="text-amber">{task.blocked_reason}</span>}
      {state === "dropped" && <span>dropped</span>}
      <Holder room={room} task={task} onError={onError} />
      <Evidence task={task} />
      {decision && (
        <Link
          href={sessionHref(room, decision)}
          title={`Decision ${decision}`}
          className="relative z-10 py-1 hover:text-ink hover:underline"
        >
          agreed<span className="sr-only"> in session {decision}</span>
        </Link>
      )}
    </div>
  );
}

export function Evidence({ task }: { task: Task }): ReactNode {
  const { done_by, done_at, branch, commit, landed } = task;
  return (
    <>
      {done_by && <span>{done_by === BY_HAND ? "ticked in the file" : `by ${done_by}`}</span>}
      {done_at && <Ago time={done_at} />}
      {branch && (task.done || task.claimed_by) && (
        <code className="truncate font-mono">
          {commit ? `${branch} ${commit.slice(0, 7)}` : branch}
        </code>
      )}
      {commit && !branch && <code className="font-mono">{commit.slice(0, 7)}</code>}
      {landed !== null && (
        <Badge tone={landed ? "accent" : "plain"}>{landed ? "landed" : "not landed"}</Badge>
      )}
    </>
  );
}
