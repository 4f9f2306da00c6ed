import { reviseMemory } from "@/lib/memory/revise-memory";
import { saveFiles } from "@/lib/memory/save-files";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { toTask } from "./assemble-plan";
import { appendTask } from "./checklist";
import { planKey, type Task, TITLE_SLUG } from "./plan";
import { withPlan } from "./read-plan";
import { requireTask, type TaskReference } from "./require-task";
import { setBox } from "./set-box";
import { readTitle, replaceTitle } from "./title";

export async function writeTitle(
  hall: Hall,
  room: Room,
  text: string,
  author: string,
): Promise<string> {
  const revise = (body = ""): string => replaceTitle(body, text);
  const memory = await reviseMemory(hall, room, planKey(TITLE_SLUG), author, revise);
  return readTitle(memory?.content_text ?? "") ?? text;
}

export async function writeTask(
  hall: Hall,
  room: Room,
  { slug, text }: { slug: string; text: string },
  author: string,
): Promise<Task> {
  let line = 0;
  await reviseMemory(hall, room, planKey(slug), author, (body = "") => {
    const appended = appendTask(body, text);
    line = appended.line;
    return appended.body;
  });
  return toTask({ slug, line, text, done: false });
}

/** Finished work is recorded even where its claim has passed to another, who is then named. */
export async function tickTask(
  hall: Hall,
  room: Room,
  request: TaskReference & { done?: boolean | null },
  author: string,
): Promise<Task & { warning?: string }> {
  return withPlan(hall, room, async (plan, files) => {
    const task = requireTask(plan, request);
    const done = request.done ?? !task.done;
    const current = files.find(({ row }) => row.key === planKey(task.slug));
    if (done === task.done || !current) return task;

    const { key, file } = current.row;
    const bytes = setBox(current.source, task.line, done);
    await saveFiles(hall, room, [{ key, file, current, bytes, author }]);

    const ticked = toTask({ ...task, done });
    const holder = task.claimed_by;
    if (holder === null || holder === author) return ticked;
    const warning = `${task.id} is ticked, but it was claimed by ${holder}, who may be working on it. Tell them that it is done.`;
    return { ...ticked, claimed_by: holder, warning };
  });
}
