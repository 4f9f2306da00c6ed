import * as z from "zod";
import {
  addTask,
  claimNextTask,
  claimTask,
  getPlan,
  releaseTask,
  setPlanTitle,
  type Task,
  toggleTask,
} from "@/lib/modules/plan/contract";
import { needed, nextOffset, offsetField, PAGE_SIZE, whoAndWhere } from "./fields";
import { defineTool, type ToolContext, type ToolResult } from "./tool";

export const plan = defineTool({
  name: "plan",
  description:
    "The team's task list. Claim a task before you work on it, so that nobody else does: next claims the first free one. Mark it done afterwards.",
  input: z.object({
    ...whoAndWhere,
    action: z.enum(["list", "next", "claim", "done", "undo", "release", "add", "title"]),
    id: z.string().optional().describe("Such as tasks:3"),
    text: z
      .string()
      .optional()
      .describe(
        "For add (@name reserves it; still claim it) and title. With id: the task's text, in case lines moved",
      ),
    offset: offsetField,
  }),
  effect: "writes",
  async run(context, { action, id, text, offset = 0 }) {
    const room = await context.room();
    if (action === "list") return listOpenTasks(context, room, offset);

    const who = { room, handle: context.handle() };
    const task = (): typeof who & { id: string; expect_text?: string } => ({
      ...who,
      id: needed(id, "id", action),
      expect_text: text,
    });
    switch (action) {
      case "next": {
        const claimed = await context.call(claimNextTask, who);
        return claimed ? brief(claimed) : { task: null, detail: "No open task is free for you." };
      }
      case "claim":
        return brief(await context.call(claimTask, task()));
      case "release":
        return brief(await context.call(releaseTask, task()));
      case "done":
      case "undo":
        return brief(await context.call(toggleTask, { ...task(), done: action === "done" }));
      case "add":
        return brief(await context.call(addTask, { ...who, text: needed(text, "text", action) }));
      case "title":
        return context.call(setPlanTitle, {
          ...who,
          text: needed(text, "text", action),
        });
    }
  },
});

async function listOpenTasks(
  context: ToolContext,
  room: string,
  offset: number,
): Promise<ToolResult> {
  const { title, tasks, open_count, done_count } = await context.call(getPlan, { room });
  const page = tasks.filter((task) => !task.done).slice(offset, offset + 2 * PAGE_SIZE);
  return {
    title,
    open: page.map(({ id, text, claimed_by }) => ({ id, text, claimed_by })),
    open_count,
    done_count,
    ...nextOffset(offset, page.length, open_count),
  };
}

function brief({ id, text, done, claimed_by, warning }: Task & { warning?: string }): ToolResult {
  return { task: { id, text, done, claimed_by }, warning };
}
