import { findMentions } from "@/lib/modules/messages/contract";
import { decisionOf, type TaskChange, withoutDecision } from "@/lib/modules/plan/contract";
import { ANYONE, type Effect, type Names } from "./delivery";

interface PlanEvent {
  readonly room_name: string;
  readonly tasks?: readonly TaskChange[];
}

export function taskEffects({ room_name: room, tasks = [] }: PlanEvent, names: Names): Effect[] {
  return tasks.flatMap(({ kind, uid: id, text, was, by }): Effect[] => {
    const subject = `task:${id}`;
    if (kind === "claimed" || kind === "ticked") return [{ withdraw: subject }];
    if (!["added", "reworded", "unticked", "released"].includes(kind)) return [];

    const owners = findMentions(text, names.known);
    const item = { from: by, task: id, subject, command: `plan task claim ${id}` };
    const title = withoutDecision(text);
    if (owners.length > 0) {
      return owners
        .filter((owner) => !findMentions(was ?? "", names.known).includes(owner))
        .map((to) => ({
          ...item,
          to,
          kind: "task_ready",
          needs: true,
          text: `Task ${id} in ${room} is for you: “${title}”`,
        }));
    }
    if (decisionOf(text) || was !== undefined) return [];

    const open = `Task ${id} in ${room} is open to anyone: “${title}”`;
    return [{ ...item, to: ANYONE, kind: "task_open", needs: false, text: open }];
  });
}
