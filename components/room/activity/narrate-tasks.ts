import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { BY_HAND } from "@/lib/modules/memory/contract";
import type { Message } from "@/lib/modules/messages/contract";
import { type PlanChange, type TaskChange, withoutDecision } from "@/lib/modules/plan/contract";
import type { Narration } from "./narrate";

/** What one author did to tasks at one moment. */
export interface TaskNews extends Pick<TaskChange, "kind" | "by"> {
  readonly texts: readonly string[];
}

const AUTHORS = new Map([
  [MEDIATOR_HANDLE, "The agreement"],
  [BY_HAND, "An edit on disk"],
  ["anonymous", "Someone"],
]);

/** Dressed as the mediator's records, like a spoken line. */
export function changeAsMessages(room: string, { seq, at, tasks }: PlanChange): Message[] {
  const groups = new Map<string, TaskNews>();
  for (const { kind, by, text } of tasks) {
    const id = `${seq} ${kind} ${by}`;
    groups.set(id, { kind, by, texts: [...(groups.get(id)?.texts ?? []), text] });
  }
  return [...groups].map(([id, news]) => ({
    id,
    room_name: room,
    sender_handle: news.by,
    recipient_handle: null,
    message_type: "coordination_tasks",
    content: JSON.stringify(news),
    metadata: null,
    created_at: at,
  }));
}

export function narrateTasks({ kind, by, texts }: TaskNews): Narration {
  const author = AUTHORS.get(by) ?? by;
  const verb = kind === "released" ? "no longer holds" : kind;
  const isOne = texts.length === 1;
  return {
    mark: kind === "ticked" ? "ticked" : "task",
    sentence: `${author} ${verb} ${isOne ? "a task" : "tasks"}:`,
    quote: texts.map((text) => `${isOne ? "" : "- "}${withoutDecision(text)}`).join("\n"),
  };
}
