import type * as z from "zod";
import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { BY_HAND, type memoryOverwritten } from "@/lib/modules/memory/contract";
import { OWNER } from "@/lib/modules/messages/contract";
import type { tasksOutdated } from "@/lib/modules/plan/contract";
import { count, quote } from "@/lib/platform/text/format";
import type { Effect } from "./delivery";

const MOST_NAMED = 5;

/** What was written by hand or by the mediator is the person's to look after. */
export function overwriteEffects(event: z.output<typeof memoryOverwritten.schema>): Effect[] {
  const { room_name: room, key, version, author, by } = event;
  const isOwn = author !== BY_HAND && author !== MEDIATOR_HANDLE;
  return [
    {
      to: isOwn ? author : OWNER,
      kind: "note_replaced",
      needs: false,
      from: by,
      subject: `note:${key}`,
      text: `${by} replaced ${isOwn ? "your" : "the"} note ${key} in ${room} without reading it. Version ${version} is kept, and can be restored.`,
      command: `memory diff ${quote(key)} ${version}`,
      tool: `memory_read with that key and version ${version}`,
    },
  ];
}

/** Open work is its holder's to reconsider. Whether finished work must be undone is for the person. */
export function outdatedEffects(event: z.output<typeof tasksOutdated.schema>): Effect[] {
  const { room_name: room, key, superseded_by: successor, by, tasks } = event;
  const cause = `${key} in ${room} is superseded${successor ? ` by ${successor}` : ""}.`;
  const item = {
    kind: "task_outdated",
    needs: true,
    command: `memory get ${quote(successor ?? key)}`,
    tool: `memory_read with the key ${successor ?? key}`,
  } as const;

  const open = tasks.flatMap(({ uid, title, done, holders }) =>
    (done ? [] : holders).map((to) => ({
      ...item,
      to,
      from: by,
      task: uid,
      subject: `outdated:${uid}`,
      text: `${cause} Your task ${uid} came from it, so check that it still applies: “${title}”`,
    })),
  );

  const done = tasks.filter((task) => task.done).map(({ uid, title }) => `${uid} “${title}”`);
  if (done.length === 0) return open;

  const named = done.slice(0, MOST_NAMED).join(", ") + (done.length > MOST_NAMED ? ", …" : "");
  const text = `${cause} ${count(done.length, "finished task")} came from it, and may need undoing: ${named}`;
  // Without `from`, the person is told even of what follows from their own change.
  return [...open, { ...item, to: OWNER, subject: `outdated:${key}`, text }];
}
