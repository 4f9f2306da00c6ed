import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Badge, type BadgeTone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import {
  blockTask,
  dropTask,
  isOpen,
  releaseTask,
  type Task,
  type TaskState,
  toggleTask,
  unblockTask,
} from "@/lib/modules/plan/contract";
import { AddForm } from "../add-form";
import { Holder, type OnError } from "../task-controls";
import { Evidence } from "../task-row";

const BADGES: Record<TaskState, readonly [words: string, tone: BadgeTone]> = {
  ready: ["Ready", "accent"],
  claimed: ["In progress", "accent"],
  waiting: ["Waiting", "plain"],
  blocked: ["Blocked", "amber"],
  done: ["Done", "plain"],
  dropped: ["Dropped", "plain"],
};

/** Where a task stands, and the ways to move it on. */
export function TaskStanding({
  room,
  task,
  onError,
}: {
  room: string;
  task: Task;
  onError: OnError;
}): ReactNode {
  const [handle] = useOwnHandle();
  const [asking, setAsking] = useState<"reason" | "name">();
  const toggle = useOperation(toggleTask);
  const drop = useOperation(dropTask);
  const block = useOperation(blockTask);
  const unblock = useOperation(unblockTask);
  const release = useOperation(releaseTask);

  const target = { room, id: task.uid, handle };
  const [words, tone] = BADGES[task.state];
  const isBusy = [toggle, drop, unblock].some(({ isPending }) => isPending);
  const button = (label: string, act: () => Promise<unknown> | void): ReactNode => (
    <Button
      key={label}
      size="small"
      isBusy={isBusy}
      onClick={({ detail: clicks }) => {
        // By the second click of two, another button may be in this one's place.
        if (clicks > 1) return;
        onError(null);
        act()?.catch(onError);
      }}
    >
      {label}
    </Button>
  );
  const ask = (what: typeof asking): void => setAsking(asking === what ? undefined : what);
  const handOver = (to: string): Promise<void> =>
    release
      .mutateAsync({ room, id: task.uid, to, expect_holder: task.claimed_by })
      .then(() => setAsking(undefined));

  return (
    <div className="grid grid-cols-1 gap-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs text-soft">
        <Badge tone={tone}>{words}</Badge>
        <Holder room={room} task={task} onError={onError} />
        <Evidence task={task} />
      </div>
      {task.blocked_reason && <Notice>{task.blocked_reason}</Notice>}

      <div className="flex flex-wrap gap-2">
        {isOpen(task)
          ? [
              button("Mark done", () => toggle.mutateAsync({ ...target, done: true })),
              button("Hand over", () => ask("name")),
              task.state === "blocked"
                ? button("Unblock", () => unblock.mutateAsync(target))
                : button("Block", () => ask("reason")),
              button("Drop", () => drop.mutateAsync(target)),
            ]
          : button("Reopen", () => toggle.mutateAsync({ ...target, done: false }))}
      </div>
      {asking === "reason" && (
        <AddForm
          autoFocus
          label="Why it is blocked"
          placeholder="What is it blocked on?"
          action="Block it"
          onAdd={(reason) =>
            block.mutateAsync({ ...target, reason }).then(() => setAsking(undefined))
          }
        />
      )}
      {asking === "name" && (
        <AddForm
          autoFocus
          label="Who takes it on"
          placeholder="An agent's name"
          action="Hand it over"
          onAdd={handOver}
        />
      )}
    </div>
  );
}
