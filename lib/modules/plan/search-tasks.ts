import type { Room } from "@/lib/modules/rooms";
import type { Findable, Wanted } from "@/lib/modules/search";
import type { PlanContext } from "./context";
import { isClosed, type TaskNode } from "./outline";
import { holderOf, stateOf } from "./state";
import { loadPlan } from "./store/load-plan";

/** A room's tasks with their details, open ones first, for search to rank. */
export async function searchTasks(
  context: PlanContext,
  room: Room,
  { words, most, latest }: Wanted,
): Promise<Findable[]> {
  const plan = await loadPlan(context, room);
  const textOf = ({ item }: TaskNode): string => `${item.title}\n${item.details}`.trim();
  const tasks = plan.outline.tasks.toSorted((a, b) => Number(isClosed(a)) - Number(isClosed(b)));

  const matching = tasks
    .slice(latest)
    .map((task) => {
      const text = textOf(task).toLowerCase();
      return { task, matches: words.filter((word) => text.includes(word)).length };
    })
    .filter(({ matches }) => matches > 0)
    .sort((a, b) => b.matches - a.matches)
    .slice(0, most);

  return [...tasks.slice(0, latest), ...matching.map(({ task }) => task)].map((task) => ({
    kind: "task",
    room_name: room.name,
    id: task.uid,
    state: stateOf(plan, task),
    by: holderOf(plan, task),
    text: textOf(task),
  }));
}
