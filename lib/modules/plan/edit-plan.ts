import { reviseMemory, saveFiles } from "@/lib/modules/memory";
import type { Room } from "@/lib/modules/rooms";
import { appendTask, setBox } from "./checklist";
import type { PlanContext } from "./handlers";
import { planKey, type Task, TITLE_SLUG } from "./plan";
import {
  readTitle,
  replaceTitle,
  requireTask,
  type TaskReference,
  toTask,
  withPlan,
} from "./read-plan";

export async function setPlanTitle(
  context: PlanContext,
  room: Room,
  text: string,
  author: string,
): Promise<string> {
  const revise = (body = ""): string => replaceTitle(body, text);
  const memory = await reviseMemory(context, room, planKey(TITLE_SLUG), author, revise);
  return readTitle(memory?.content_text ?? "") ?? text;
}

export async function addTask(
  context: PlanContext,
  room: Room,
  { slug, text }: { slug: string; text: string },
  author: string,
): Promise<Task> {
  let line = 0;
  await reviseMemory(context, room, planKey(slug), author, (body = "") => {
    const appended = appendTask(body, text);
    line = appended.line;
    return appended.body;
  });
  return toTask({ slug, line, text, done: false });
}

/** Finished work is recorded even where its claim has passed to another, who is then named. */
export async function toggleTask(
  context: PlanContext,
  room: Room,
  request: TaskReference & { done?: boolean | null },
  author: string,
): Promise<Task & { warning?: string }> {
  return withPlan(context, room, async (plan, files) => {
    const task = requireTask(plan, request);
    const done = request.done ?? !task.done;
    const current = files.find(({ row }) => row.key === planKey(task.slug));
    if (done === task.done || !current) return task;

    const { key, file } = current.row;
    const bytes = setBox(current.source, task.line, done);
    await saveFiles(context, room, [{ key, file, current, bytes, author }]);

    const ticked = toTask({ ...task, done });
    const holder = task.claimed_by;
    if (holder === null || holder === author) return ticked;
    const warning = `${task.id} is ticked, but it was claimed by ${holder}, who may be working on it. Tell them that it is done.`;
    return { ...ticked, claimed_by: holder, warning };
  });
}
