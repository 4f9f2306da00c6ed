import { type ChecklistItem, readChecklist } from "./format/checklist";
import { taskId } from "./plan";

/** A plan file with the uid of each of its tasks, in their order. */
export interface IndexedFile {
  readonly slug: string;
  readonly body: string;
  readonly uids: readonly string[];
}

export interface TaskNode {
  readonly uid: string;
  readonly slug: string;
  readonly item: ChecklistItem;
  readonly parent?: TaskNode;
  readonly steps: TaskNode[];
  /** What it waits on. */
  readonly after: TaskNode[];
  /** The uids and labels in its `after` that name no task. */
  readonly unknown: string[];
}

/** What the files alone say: every task, and how they depend on each other. */
export interface Outline {
  readonly files: readonly IndexedFile[];
  readonly tasks: readonly TaskNode[];
  readonly byUid: ReadonlyMap<string, TaskNode>;
  readonly byLabel: ReadonlyMap<string, readonly TaskNode[]>;
}

const bySlug = new Intl.Collator("en", { numeric: true });

export function inPlanOrder<File extends { slug: string }>(files: readonly File[]): File[] {
  return files.toSorted((a, b) => bySlug.compare(a.slug, b.slug));
}

export function buildOutline(unsorted: readonly IndexedFile[]): Outline {
  const files = inPlanOrder(unsorted);
  const tasks: TaskNode[] = [];
  const byUid = new Map<string, TaskNode>();
  const byLabel = new Map<string, TaskNode[]>();

  for (const { slug, body, uids } of files) {
    for (const [index, item] of readChecklist(body).items.entries()) {
      let parent = item.parentLine === undefined ? undefined : tasks.at(-1);
      while (parent && parent.item.line !== item.parentLine) parent = parent.parent;
      const task = {
        uid: uids[index] ?? "",
        slug,
        item,
        parent,
        steps: [],
        after: [],
        unknown: [],
      };
      parent?.steps.push(task);
      tasks.push(task);
      byUid.set(task.uid, task);

      const label = item.label?.toLowerCase();
      if (label && !byLabel.get(label)?.push(task)) byLabel.set(label, [task]);
    }
  }

  const outline = { files, tasks, byUid, byLabel };
  for (const task of tasks) {
    for (const reference of task.item.after) {
      const found = resolve(outline, reference, task);
      if (found.length === 0) task.unknown.push(reference);
      task.after.push(...found.filter((other) => !task.after.includes(other)));
    }
  }
  return outline;
}

/** More tasks than this under one label are a numbering that starts again, not one dependency. */
const MOST_UNDER_A_LABEL = 10;

/** A label is looked for under the same heading, then in the same file, then in the room. */
export function resolve(
  { byUid, byLabel }: Outline,
  reference: string,
  from?: Pick<TaskNode, "slug"> & { item?: ChecklistItem },
): readonly TaskNode[] {
  const name = reference.toLowerCase();
  const exact = byUid.get(name);
  if (exact) return [exact];

  const inRoom = byLabel.get(name) ?? [];
  if (inRoom.length < 2) return inRoom;
  const inFile = inRoom.filter(({ slug }) => slug === from?.slug);
  const inSection = inFile.filter(({ item }) => item.heading === from?.item?.heading);
  return ([inSection, inFile].find(({ length }) => length > 0) ?? inRoom).slice(
    0,
    MOST_UNDER_A_LABEL,
  );
}

export function idOf({ slug, item }: TaskNode): string {
  return taskId({ slug, line: item.line });
}

/** The task, its parent, and so on up. */
export function lineageOf(task: TaskNode): TaskNode[] {
  return task.parent ? [task, ...lineageOf(task.parent)] : [task];
}

/** A step counts as closed with its parent. */
export function isClosed(task: TaskNode): boolean {
  return task.item.box !== "open" || (task.parent !== undefined && isClosed(task.parent));
}

/** The open tasks that this one waits on, itself or through its parent. */
export function waitingOn(task: TaskNode): TaskNode[] {
  const own = task.after.filter((other) => !isClosed(other));
  return task.parent ? [...own, ...waitingOn(task.parent)] : own;
}

/** Rings of open tasks that wait on each other, up to `most`. A chain can be too long to recurse. */
export function findCycles(roots: readonly TaskNode[], most: number): TaskNode[][] {
  const cycles: TaskNode[][] = [];
  const seen = new Map<TaskNode, "on path" | "left">();

  for (const root of roots) {
    if (seen.has(root) || isClosed(root)) continue;
    const path = [{ task: root, rest: waitingOn(root) }];
    seen.set(root, "on path");

    for (let top = path.at(-1); top && cycles.length < most; top = path.at(-1)) {
      const next = top.rest.pop();
      if (!next) {
        seen.set(top.task, "left");
        path.pop();
      } else if (seen.get(next) === "on path") {
        cycles.push(
          path.slice(path.findIndex(({ task }) => task === next)).map(({ task }) => task),
        );
      } else if (!seen.has(next)) {
        seen.set(next, "on path");
        path.push({ task: next, rest: waitingOn(next) });
      }
    }
  }
  return cycles;
}

const MOST_NAMED = 6;

export function describeCycle(cycle: readonly TaskNode[]): string {
  const names = cycle.map(({ uid, item }) => item.label ?? uid);
  const shown = names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED), "…"] : names;
  return [...shown, names[0]].join(" → ");
}
