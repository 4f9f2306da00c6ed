import { listOf } from "@/lib/platform/text/list-of";
import type { WaitingItem } from "./operations";

const HEADLINES: Record<WaitingItem["kind"], (who: string) => string> = {
  turn: (who) => `A session awaits ${who}`,
  stalled: (who) => `No answer from ${who}`,
  concern: (who) => `Concern from ${who}`,
  action: (who) => `Action from ${who}`,
  message: (who) => `Message from ${who || "the Hall"}`,
  contested: () => "A decision worth a second look",
  failed: () => "A session ended without agreement",
  task: () => "A task of yours is open",
};

export function headlineOf({ kind, inbox_kind: finer, handles }: WaitingItem): string {
  const who = listOf(handles);

  if (finer === "task_outdated") return "A decision was superseded";
  if (finer === "question") return `Question from ${who}`;
  return finer === "answer" ? `Answer from ${who}` : HEADLINES[kind](who);
}
