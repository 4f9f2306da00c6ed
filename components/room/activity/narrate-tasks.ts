import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { BY_HAND } from "@/lib/modules/memory/contract";
import type { Message } from "@/lib/modules/messages/contract";
import { type PlanChange, type TaskChange, withoutDecision } from "@/lib/modules/plan/contract";
import type { Narration } from "./narrate";

/** What one author did to tasks at one moment. */
export interface TaskNews extends Pick<TaskChange, "kind" | "by" | "actor" | "holder" | "to"> {
  readonly texts: readonly string[];
}

const AUTHORS = new Map([
  [MEDIATOR_HANDLE, "The agreement"],
  [BY_HAND, "An edit on disk"],
  ["anonymous", "Someone"],
]);

const VERBS: Partial<Record<TaskChange["kind"], string>> = {
  released: "freed",
  handed_over: "handed over",
  noted: "added a note to",
};

/** Dressed as the mediator's records, like a spoken line. The stream and a page give the same ids. */
export function changeAsMessages(
  room: string,
  { at, tasks }: Pick<PlanChange, "at" | "tasks">,
): Message[] {
  const groups = new Map<string, { id: string; news: TaskNews }>();

  for (const {
    kind,
    by,
    actor,
    holder,
    to,
    note,
    text: whole,
    title: text = whole,
    id: place,
  } of tasks) {
    const key = [kind, by, actor, holder, to].join("\n");
    const { id = `${at} ${place} ${key}`, news } = groups.get(key) ?? {};
    const texts = [...(news?.texts ?? []), note ? `${text} — ${note}` : text];

    groups.set(key, { id, news: { kind, by, actor, holder, to, texts } });
  }

  return [...groups.values()].map(({ id, news }) => ({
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

export function narrateTasks(news: TaskNews): Narration {
  const isOne = news.texts.length === 1;

  return {
    mark: news.kind === "ticked" ? "ticked" : "task",
    sentence: `${describeNews(news, isOne)}:`,
    quote: news.texts.map((text) => `${isOne ? "" : "- "}${withoutDecision(text)}`).join("\n"),
  };
}

function describeNews({ kind, by, actor, holder, to }: TaskNews, isOne: boolean): string {
  const some = isOne ? "a task" : "tasks";
  if (kind === "lapsed") return `${by}’s claim lapsed on ${some}`;
  if (kind === "released" && (actor ?? by) === by) return `${by} no longer holds ${some}`;

  const author = actor ?? by;
  const object = holder && holder !== author ? `${holder}’s ${isOne ? "task" : "tasks"}` : some;

  return `${AUTHORS.get(author) ?? author} ${VERBS[kind] ?? kind} ${object}${to ? ` to ${to}` : ""}`;
}
