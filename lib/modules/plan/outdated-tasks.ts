import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import type { Supersession } from "@/lib/modules/memory";
import { findLinks, nameOf } from "@/lib/modules/memory/contract";
import type { Room } from "@/lib/modules/rooms";
import type { NewLogEntry } from "@/lib/platform/events";
import { foldName } from "@/lib/platform/text/names";
import type { PlanContext } from "./context";
import { lineageOf, type TaskNode } from "./outline";
import { tasksOutdated } from "./plan";
import { holderOf, ownersOf, type PlanState, stateOf } from "./state";
import { asAnnounced } from "./store/changes";
import { reloadPlan, withPlan } from "./store/load-plan";

const MOST_TASKS = 100;

/** The plan's part in a commit that supersedes a note. The mediator says itself which issues changed. */
export async function followSupersession(
  context: PlanContext,
  room: Room,
  supersession: Supersession,
): Promise<NewLogEntry[]> {
  if (supersession.author === MEDIATOR_HANDLE) return [];

  const plan = await reloadPlan(context, room);
  const tasks = plan.outline.tasks.filter((task) => comesFrom(task, supersession.key));
  return describeOutdated(plan, supersession, tasks);
}

/** For an agreement that changed these issues of an earlier one: their lines, and the work that those wait on. */
export function flagOutdatedTasks(
  context: PlanContext,
  room: Room,
  supersession: Supersession,
  issues: readonly string[],
): Promise<void> {
  return withPlan(context, room, async (plan) => {
    const isOwn = ({ item }: TaskNode): boolean =>
      item.decision !== undefined && supersession.key.endsWith(item.decision);
    const lines = plan.outline.tasks.filter(
      (task) =>
        isOwn(task) &&
        issues.some((issue) => foldName(task.item.text).startsWith(foldName(`${issue}:`))),
    );
    const tasks = lines.flatMap((line) =>
      line.after.some(isOwn) ? line.after.filter(isOwn) : line,
    );
    for (const entry of describeOutdated(plan, supersession, tasks))
      await context.bus.publish(entry);
  });
}

/** An agreement wrote it, or it names the note by its key or by a link. */
function comesFrom(task: TaskNode, key: string): boolean {
  return lineageOf(task).some(({ item }) => {
    if (item.decision && key.endsWith(`-${item.decision}`)) return true;

    const text = `${item.text}\n${item.details}`;
    if (!text.includes(nameOf(key))) return false;
    const paths = text.match(/[\p{L}\p{N}_.-]+(?:\/[\p{L}\p{N}_.-]+)+/gu) ?? [];
    return [...findLinks(text).map(({ target }) => target), ...paths]
      .map((target) => target.replace(/^[./]+|(?:\.md)?\.?$/gi, ""))
      .some((target) => `/${key}`.endsWith(`/${target}`));
  });
}

function describeOutdated(
  plan: PlanState,
  { key, successor, author }: Supersession,
  outdated: readonly TaskNode[],
): NewLogEntry[] {
  const all = new Set(outdated);
  const tasks = outdated.flatMap((task) => {
    const state = stateOf(plan, task);
    const holder = plan.claims.get(task.uid)?.handle;
    const isCovered = task.parent && all.has(task.parent) && holder === undefined;
    if (state === "dropped" || isCovered) return [];

    const held = holderOf(plan, task);
    const holders = held === undefined ? [...ownersOf(plan, task)] : [held];
    return { uid: task.uid, title: asAnnounced(task.item.title), done: state === "done", holders };
  });
  if (tasks.length === 0) return [];

  const news = { room_name: plan.room.name, key, superseded_by: successor, by: author };
  return [tasksOutdated.entry({ ...news, tasks: tasks.slice(0, MOST_TASKS) })];
}
