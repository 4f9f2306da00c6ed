import type { Room } from "@/lib/modules/rooms";
import { endLapsedClaims } from "./claim-lifetime";
import type { PlanContext } from "./context";
import { settleMilestones } from "./milestones";
import { type LoadedPlan, withPlan } from "./store/load-plan";
import { FileChanged } from "./store/save-plan";

const MOST_ATTEMPTS = 5;

/**
 * Runs one change to a plan under the room's lock, with the lapses before it on record. It starts
 * again if a person saves the file first, so `work` must write nothing before that file.
 */
export async function changePlan<T>(
  context: PlanContext,
  room: Room,
  work: (plan: LoadedPlan) => Promise<T>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await withPlan(context, room, async (plan) =>
        work(await settleMilestones(context, await endLapsedClaims(context, plan))),
      );
    } catch (error) {
      if (!(error instanceof FileChanged) || attempt === MOST_ATTEMPTS) throw error;
    }
  }
}
