import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import type { Room } from "@/lib/modules/rooms";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { BackgroundJob, type Service } from "@/lib/platform/jobs/background-job";
import type { PlanContext } from "./context";
import type { Box } from "./format/checklist";
import { type TaskNode, waitingOn } from "./outline";
import { isMilestone, type PlanState } from "./state";
import { type LoadedPlan, withPlan } from "./store/load-plan";
import { FileChanged, saveBox } from "./store/save-plan";

/** The next milestone whose box is behind its tasks. One that a person ticked early is left so. */
export function findDueMilestone(
  { outline, unreadable }: PlanState,
  reopened: ReadonlySet<string>,
): { task: TaskNode; box: Box } | undefined {
  for (const task of outline.tasks) {
    if (!isMilestone(task) || (unreadable.length > 0 && task.unknown.length > 0)) continue;
    const open = waitingOn(task);
    if (task.item.box === "open" && open.length === 0) {
      const isGivenUp = task.after.every(({ item }) => item.box === "dropped");
      return { task, box: isGivenUp ? "dropped" : "done" };
    }
    if (task.item.box !== "open" && open.some(({ uid }) => reopened.has(uid))) {
      return { task, box: "open" };
    }
  }
  return undefined;
}

/** Ticks each milestone whose tasks are done, and unticks those of `reopened`. Needs the room's lock. */
export async function settleMilestones(
  context: PlanContext,
  before: LoadedPlan,
  reopened: Iterable<string> = [],
): Promise<LoadedPlan> {
  const opened = new Set(reopened);
  let plan = before;
  // The bound is for a file that does not take the change.
  for (let left = before.outline.tasks.length; left > 0; left--) {
    const due = findDueMilestone(plan, opened);
    if (!due) break;
    if (due.box === "open") opened.add(due.task.uid);
    try {
      plan = await saveBox(context, plan, due.task, due.box, MEDIATOR_HANDLE, {});
    } catch (error) {
      // Indexing the person's save brings the milestone up again.
      if (error instanceof FileChanged) break;
      throw error;
    }
  }
  return plan;
}

/** Settles milestones after a file has changed in any other way than by a call that sets a box. */
export class MilestoneKeeper implements Service {
  private readonly due = new Map<string, { room: Room; reopened: string[] }>();
  private readonly job: BackgroundJob;

  constructor(context: () => PlanContext) {
    const settleDue = async (): Promise<void> => {
      for (const [id, { room, reopened }] of this.due) {
        this.due.delete(id);
        await withPlan(context(), room, (plan) => settleMilestones(context(), plan, reopened));
      }
    };
    this.job = new BackgroundJob(settleDue, (error) => {
      context().logger.warn(`A milestone could not be ticked. ${errorMessage(error)}`);
      // The other rooms still need their turn.
      if (this.due.size > 0) this.job.runAfter(0);
    });
  }

  async start(): Promise<void> {}

  stop(): Promise<void> {
    return this.job.stop();
  }

  settleSoon(room: Room, reopened: readonly string[]): void {
    const earlier = this.due.get(room.id)?.reopened ?? [];
    this.due.set(room.id, { room, reopened: [...earlier, ...reopened] });
    this.job.runAfter(0);
  }
}
