import { type ReactNode, useState } from "react";
import { useIsOwner } from "@/components/hooks/use-login";
import { useOperation } from "@/components/hooks/use-operation";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { Avatar } from "@/components/ui/avatar";
import { Button } from "@/components/ui/button";
import { releaseTask, type Task, toggleTask } from "@/lib/modules/plan/contract";

/** Where a control puts its refusal. The row that it was in may be gone by then. */
export type OnError = (error: Error | null) => void;

interface BoxProps {
  readonly room: string;
  readonly task: Pick<Task, "uid" | "done">;
  readonly label: string;
  readonly onError: OnError;
}

export function TaskBox({ room, task, label, onError }: BoxProps): ReactNode {
  const [handle] = useOwnHandle();
  const toggle = useOperation(toggleTask);
  const [wanted, setWanted] = useState<boolean>();

  const setDone = (done: boolean): void => {
    setWanted(done);
    onError(null);
    void toggle
      .mutateAsync({ room, id: task.uid, done, handle })
      .catch(onError)
      .finally(() => setWanted(undefined));
  };
  return (
    <input
      type="checkbox"
      aria-label={label}
      checked={wanted ?? task.done}
      onChange={(event) => setDone(event.target.checked)}
      className="relative z-10 mt-1 size-4 shrink-0 cursor-pointer"
    />
  );
}

export function Holder({
  room,
  task,
  onError,
}: {
  room: string;
  task: Task;
  onError: OnError;
}): ReactNode {
  const [handle] = useOwnHandle();
  const isOwner = useIsOwner();
  const release = useOperation(releaseTask);
  const holder = task.claimed_by;
  if (!holder) return null;

  const free = (): void => {
    onError(null);
    void release.mutateAsync({ room, id: task.uid, expect_holder: holder }).catch(onError);
  };
  return (
    <span className="inline-flex max-w-full flex-wrap items-center gap-1.5 text-xs text-soft">
      <Avatar handle={holder} size="small" />
      <span className="min-w-0">claimed by {holder}</span>
      {(isOwner || holder === handle) && (
        // With its key, a press that began on one holder's button does not end on the next one's.
        <Button
          key={holder}
          size="small"
          className="relative z-10"
          aria-label={`Free it from ${holder}`}
          isBusy={release.isPending}
          onClick={free}
        >
          Free it
        </Button>
      )}
    </span>
  );
}
