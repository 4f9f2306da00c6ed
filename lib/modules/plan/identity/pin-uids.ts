import type { Room } from "@/lib/modules/rooms";
import { changePlan } from "../change-plan";
import type { PlanContext } from "../context";
import { writeUids } from "../format/write-tasks";
import { saveBodies } from "../store/save-plan";

/** Writes into its line each uid that only the index has, so that it survives an export. */
export async function pinUids(context: PlanContext, room: Room, author: string): Promise<void> {
  await changePlan(context, room, (plan) => {
    const { files, tasks } = plan.outline;
    const bodies = files.flatMap(({ slug, body }) => {
      const pinned = writeUids(
        body,
        tasks.filter((task) => task.slug === slug),
      );
      return pinned === body ? [] : [[slug, pinned] as const];
    });
    return saveBodies(context, plan, new Map(bodies), author);
  });
}
