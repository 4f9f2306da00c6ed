import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { operationQuery } from "@/components/data/operation-query";
import { Button } from "@/components/ui/button";
import { Loaded } from "@/components/ui/loaded";
import { Modal } from "@/components/ui/modal";
import { Notice } from "@/components/ui/notice";
import { getTask, type Task } from "@/lib/modules/plan/contract";
import { TaskDetails } from "./task-details";

interface Props {
  readonly room: string;
  readonly uid: string;
  readonly byUid: ReadonlyMap<string, Task>;
  readonly hrefOf: (uid: string) => string;
  readonly onClose: () => void;
}

/** One task over the plan, open for as long as it is rendered. */
export function TaskSheet({ room, uid, byUid, hrefOf, onClose }: Props): ReactNode {
  const query = useQuery(operationQuery(getTask, { room, id: uid }));

  return (
    <Modal
      aria-label="Task"
      onClose={onClose}
      closesOnBackdrop
      className="ml-auto h-dvh max-h-none w-[min(36rem,100vw)] max-w-none border-l border-line bg-card text-sm text-ink shadow-2xl backdrop:bg-[#17130a]/35"
    >
      <div className="h-full overflow-y-auto px-5 pt-4 pb-10 sm:px-7">
        <div className="mb-2 flex items-center justify-between gap-3">
          <code className="font-mono text-xs text-faint select-all">{uid}</code>
          <Button tone="quiet" size="icon" aria-label="Close" onClick={onClose}>
            <X />
          </Button>
        </div>
        <Loaded query={query} what="the task">
          {(task) => (
            <>
              {!byUid.has(task.uid) && (
                <Notice role="alert" className="mb-4">
                  This task is no longer in the plan.
                </Notice>
              )}
              <TaskDetails key={task.uid} room={room} task={task} byUid={byUid} hrefOf={hrefOf} />
            </>
          )}
        </Loaded>
      </div>
    </Modal>
  );
}
