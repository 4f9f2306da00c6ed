import { readFolder, syncFolder } from "@/lib/memory/read-folder";
import { type Current, withMemoryFiles } from "@/lib/memory/sync-files";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { assemblePlan } from "./assemble-plan";
import { findLiveClaims } from "./claims";
import { type Plan, PLAN_FOLDER } from "./plan";

/** As the files are now. It takes the room's lock if they have changed, so do not hold it. */
export async function readPlan(hall: Hall, room: Room): Promise<Plan> {
  const rows = await readFolder(hall, room, PLAN_FOLDER);
  return assemblePlan(room.name, rows, await findLiveClaims(hall, room));
}

/** Runs `work` on the plan while no other caller can change its files or claims. */
export async function withPlan<T>(
  hall: Hall,
  room: Room,
  work: (plan: Plan, files: readonly Current[]) => Promise<T>,
): Promise<T> {
  return withMemoryFiles(hall, room, async () => {
    const files = await syncFolder(hall, room, PLAN_FOLDER);
    const rows = files.map(({ row }) => row);
    return work(assemblePlan(room.name, rows, await findLiveClaims(hall, room)), files);
  });
}
