import { findTasks } from "../format/checklist";
import { type IndexedFile, inPlanOrder, type Outline } from "../outline";
import { matchTasks } from "./match-tasks";
import type { RemovedTasks } from "./removed-tasks";
import { newUid } from "./uid";

export type PlanBody = Pick<IndexedFile, "slug" | "body">;

/** The files with the uid of every task: the one that it had, brings or returns to, or a new one. */
export async function assignUids(
  before: Outline,
  bodies: readonly PlanBody[],
  readRemoved: () => Promise<RemovedTasks>,
): Promise<{ files: IndexedFile[]; removed?: RemovedTasks }> {
  const files = inPlanOrder(bodies).map((file) => ({ ...file, items: findTasks(file.body) }));
  const tasks = files.flatMap(({ slug, items }) => items.map((item) => ({ slug, item })));
  const uids = matchTasks(before.tasks, tasks);

  const isSame =
    uids.length === before.tasks.length && uids.every((uid, at) => uid === before.tasks[at]?.uid);
  const removed = isSame ? undefined : await readRemoved();
  if (removed) {
    const taken = new Set(uids);
    for (const uid of taken) if (uid) removed.delete(uid);

    const arrivals = tasks.flatMap(({ item }, at) => (uids[at] ? [] : { item, at }));
    const returned = removed.takeBack(arrivals.map(({ item }) => item));
    noteRemovals(before, taken, removed);
    for (const uid of returned) taken.add(uid);
    for (const [index, { at }] of arrivals.entries()) {
      uids[at] = returned[index] ?? newUid((uid) => taken.has(uid) || removed.has(uid));
      taken.add(uids[at]);
    }
  }

  const all = uids.filter((uid) => uid !== undefined);
  return {
    files: files.map(({ slug, body, items }) => ({
      slug,
      body,
      uids: all.splice(0, items.length),
    })),
    removed,
  };
}

function noteRemovals(
  { tasks }: Outline,
  kept: ReadonlySet<string | undefined>,
  removed: RemovedTasks,
): void {
  const gone = tasks.filter(({ uid }) => !kept.has(uid));
  if (gone.length === 0) return;
  const counts = new Map<string, number>();
  for (const { item } of tasks) counts.set(item.text, (counts.get(item.text) ?? 0) + 1);
  for (const { uid, item } of gone) removed.add(uid, item, counts.get(item.text) !== 1);
}
