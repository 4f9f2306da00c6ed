import * as z from "zod";
import {
  addTask,
  blockTask,
  claimNextTask,
  claimTask,
  describeJournalEntry,
  describeStanding,
  dropTask,
  editTask,
  getPlan,
  getTask,
  inWorkingOrder,
  isOpen,
  listReadyTasks,
  noteTask,
  PRIORITIES,
  releaseTask,
  setPlanTitle,
  type Task,
  type TaskBrief,
  type TaskSummary,
  toggleTask,
  unblockTask,
  withoutOwnClaim,
} from "@/lib/modules/plan/contract";
import { needed, nextOffset, offsetField, PAGE_SIZE, whoAndWhere } from "./fields";
import { defineTool, type ToolContext, type ToolResult } from "./tool";

export const plan = defineTool({
  name: "plan",
  description:
    "The team's tasks. Claim one before you work on it: next claims the first that is ready. Then mark it done.",
  input: z.object({
    ...whoAndWhere,
    action: z.enum([
      "list",
      "next",
      "claim",
      "done",
      "undo",
      "release",
      "add",
      "title",
      "show",
      "edit",
      "drop",
      "note",
      "block",
      "unblock",
    ]),
    id: z.string().optional().describe("Its uid"),
    text: z.string().optional().describe("For add (a last @name reserves it), edit, title"),
    details: z.string().optional(),
    steps: z.array(z.string()).optional(),
    after: z.array(z.string()).optional(),
    priority: z.enum(PRIORITIES).optional(),
    note: z.string().optional().describe("Or block's reason"),
    to: z.string().optional().describe("Release to"),
    claim: z.boolean().optional().describe("add: take it; done: take the next"),
    offset: offsetField,
  }),
  effect: "writes",

  async run(context, { action, id, text, note, to, claim, offset = 0, ...input }) {
    const room = await context.room();
    if (action === "list") return listOpenTasks(context, room, offset);
    if (action === "show") {
      const task = await context.call(getTask, { room, id: needed(id, "id", action) });
      return presentBrief(task, context.knownHandle ?? "");
    }

    const who = { room, handle: context.handle() };
    const { details, steps, after, priority } = input;
    const content = { details, steps, after, priority };
    const named = (): typeof who & { id: string } => ({ ...who, id: needed(id, "id", action) });
    // With an id, a text is what the task is expected to read.
    const task = () => ({ ...named(), expect_text: text, note });

    switch (action) {
      case "next":
        return presentNext(context, who, await context.call(claimNextTask, who));
      case "claim":
        return presentBrief(await context.call(claimTask, task()), who.handle);
      case "release":
        return present(await context.call(releaseTask, { ...task(), to }));
      case "undo":
        return present(await context.call(toggleTask, { ...task(), done: false }));
      case "done": {
        const done = await context.call(toggleTask, { ...task(), done: true, next: claim });
        const ready = done.ready.filter(({ uid }) => uid !== done.next?.uid);
        const next = claim ? await presentNext(context, who, done.next) : undefined;
        return { ...present(done), now_ready: names(ready), next };
      }
      case "drop": {
        const dropped = await context.call(dropTask, task());
        return { ...present(dropped), now_ready: names(dropped.ready) };
      }
      case "add": {
        const added = { ...who, ...content, claim, text: needed(text, "text", action) };
        return present(await context.call(addTask, added));
      }
      case "edit":
        return present(await context.call(editTask, { ...named(), ...content, text }));
      case "note": {
        const entry = needed(note ?? text, "note", action);
        return present(await context.call(noteTask, { ...named(), text: entry }));
      }
      case "block": {
        const reason = needed(note ?? text, "note", action);
        return present(await context.call(blockTask, { ...named(), reason }));
      }
      case "unblock":
        return present(await context.call(unblockTask, { ...named(), note }));
      case "title":
        return context.call(setPlanTitle, { ...who, text: needed(text, "text", action) });
    }
  },
});

async function listOpenTasks(
  context: ToolContext,
  room: string,
  offset: number,
): Promise<ToolResult> {
  const { title, tasks, open_count, done_count, warnings } = await context.call(getPlan, { room });
  const open = inWorkingOrder(tasks.filter(isOpen), context.knownHandle);
  const page = open.slice(offset, offset + 2 * PAGE_SIZE);
  return {
    title,
    open: page.map(({ uid, id, text, state, claimed_by, parent, waiting_on, blocked_reason }) => ({
      uid,
      id,
      text,
      state,
      claimed_by,
      parent: parent ?? undefined,
      waiting_on: unlessEmpty(waiting_on),
      blocked_reason: blocked_reason ?? undefined,
    })),
    open_count,
    done_count,
    warnings: unlessEmpty(warnings.map(({ message }) => message)),
    ...nextOffset(offset, page.length, open_count),
  };
}

async function presentNext(
  context: ToolContext,
  who: { room: string; handle: string },
  claimed: TaskBrief | null | undefined,
): Promise<ToolResult> {
  if (claimed) return presentBrief(claimed, who.handle);
  const { why_none, holding, warnings } = await context.call(listReadyTasks, { ...who, limit: 1 });
  const reasons = [why_none ?? "Ask again.", ...warnings.map(({ message }) => message)];
  return {
    task: null,
    detail: `No task is ready for you. ${reasons.join(" ")}`,
    you_hold: names(holding),
  };
}

function present(task: Task & { warning?: string }): { task: ToolResult; warning?: string } {
  const { uid, id, text, state, done, claimed_by, warning } = task;
  return { task: { uid, id, text, state, done, claimed_by }, warning };
}

function presentBrief(task: TaskBrief, reader: string): ToolResult {
  const journal = withoutOwnClaim(task.journal, reader);
  const { task: summary, warning } = present(task);
  return {
    task: {
      ...summary,
      standing: task.state === "claimed" ? undefined : describeStanding(task) || undefined,
      // The text of a line without a uid runs on into its details.
      details: task.text.endsWith(task.details) ? undefined : task.details,
      steps: unlessEmpty(task.steps),
      part_of: task.part_of ?? undefined,
      comes_after: unlessEmpty(task.comes_after.map(withoutNulls)),
      decision: task.decision ?? undefined,
      branch: task.branch ?? undefined,
      journal: unlessEmpty(journal.map(describeJournalEntry)),
    },
    you_also_hold: names(task.holding),
    warning,
  };
}

function names(tasks: readonly TaskSummary[]): string[] | undefined {
  return unlessEmpty(tasks.map(({ uid, title }) => `${uid} ${title}`));
}

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

function withoutNulls(fields: object): ToolResult {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}
