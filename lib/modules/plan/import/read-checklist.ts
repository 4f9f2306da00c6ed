import { parseNote } from "@/lib/modules/memory";
import { type ChecklistItem, readChecklist } from "../format/checklist";
import { writeUids } from "../format/write-tasks";
import { bareTitle } from "../identity/likeness";
import { type ImportedTask, type Losses, type Source, type SourceFile, uidFor } from "./source";

/** spec-kit's mark for a task that can run beside its neighbours. */
const PARALLEL = /(?:^|\s)\[P\]\s/;

interface Options {
  /** Tells the same task in two features' lists apart. */
  readonly name: string;
  readonly inOrder: boolean;
}

/** Any markdown with boxes, such as the `tasks.md` of spec-kit or OpenSpec. */
export function readChecklistFile(
  file: SourceFile,
  { name, inOrder }: Options,
  losses: Losses,
): Source {
  const { body } = parseNote(file.text);
  const { items, lookalikes } = readChecklist(body);
  for (const line of lookalikes) losses.add("A line that only looks like a task", `line ${line}`);

  const byLine = new Map<number | undefined, ImportedTask & { steps: ImportedTask[] }>();
  const taken = new Set<string>();
  const tasks: ImportedTask[] = [];
  const pinned = items.map((item) => {
    const parent = byLine.get(item.parentLine);
    let uid = item.writtenUid ?? uidFor(name, parent?.uid ?? item.heading, bareTitle(item));
    while (taken.has(uid)) uid = uidFor(uid);
    taken.add(uid);

    const task = { ...contentOf(item), uid, name: item.label ?? `line ${item.line}`, steps: [] };
    byLine.set(item.line, task);
    (parent?.steps ?? tasks).push(task);
    return { item, uid };
  });

  if (inOrder) {
    if (/^(?![\s#]|[-*+] \[|$)/m.test(body)) losses.add("The prose between the tasks", file.path);
    return { format: "checklist", tasks: chain(tasks) };
  }
  if (tasks.some(({ text }) => PARALLEL.test(text))) {
    losses.add("The order that phases and [P] imply; to keep it, import in order", file.path);
  }
  return { format: "checklist", tasks, document: writeUids(body, pinned) };
}

function contentOf({ ownText, box, details, heading }: ChecklistItem) {
  return { text: ownText, box, details, heading };
}

/** Each task comes after the one before it, but a run of `[P]` tasks under one heading go together. */
function chain(tasks: readonly ImportedTask[]): ImportedTask[] {
  let [earlier, group]: [string[], ImportedTask[]] = [[], []];
  return tasks.map((task) => {
    const last = group.at(-1);
    const isBeside =
      last &&
      last.heading === task.heading &&
      [last, task].every(({ text }) => PARALLEL.test(text));
    if (!isBeside) [earlier, group] = [group.map(({ uid }) => uid), []];
    group.push(task);
    return earlier.length > 0
      ? { ...task, text: `${task.text} (after ${earlier.join(", ")})` }
      : task;
  });
}
