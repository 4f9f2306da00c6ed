import { isReadyFor, readPlan } from "@/lib/modules/plan";
import { findRoom } from "@/lib/modules/rooms";
import type { InboxContext } from "./context";
import type { Reader } from "./directory";
import type { Item } from "./item";
import {
  findItems,
  hasUnread,
  type ItemFilter,
  markItems,
  markOpenTasksRead,
  type Page,
} from "./store/items";

const MOST_OFFERS = 500;
/** An item can be read a moment before the plan that it comes from. */
const SETTLING_MS = 10_000;

/** The stored items that still hold: a task is offered only while the reader could take it. */
export async function findCurrent(
  context: InboxContext,
  reader: Reader,
  filter: ItemFilter,
): Promise<Page> {
  const only = filter.only ?? ["task_ready", "task_open"];
  const offers = await findItems(context, reader, { ...filter, only, limit: MOST_OFFERS });
  const stale = await findStale(context, reader, offers.items);
  const settled = stale.filter(({ at }) => Date.now() - Date.parse(at) > SETTLING_MS);

  await markItems(context, settled, "read");
  return findItems(context, reader, {
    ...filter,
    known: [...(filter.known ?? []), ...stale.map(({ id }) => id)],
  });
}

async function findStale(
  context: InboxContext,
  { names }: Reader,
  offers: readonly Item[],
): Promise<Item[]> {
  const stale: Item[] = [];

  for (const name of new Set(offers.map(({ room }) => room ?? ""))) {
    const room = await findRoom(context, name);
    const { tasks = [] } = room ? await readPlan(context, room) : {};
    const free = new Set(
      tasks
        .filter((task) => names.some((handle) => isReadyFor(task, handle)))
        // Version 0.1's items name a task by its place.
        .flatMap(({ uid, id }) => [uid, id]),
    );
    stale.push(...offers.filter((item) => item.room === name && !free.has(item.task ?? "")));
  }
  return stale;
}

/** The same, as an agent is told it: all of a room's open tasks are one item, after the others. */
export async function findTellable(
  context: InboxContext,
  reader: Reader,
  filter: ItemFilter,
): Promise<Page> {
  if (!(await hasUnread(context.db, reader))) return { items: [], total: 0 };

  const own = await findCurrent(context, reader, { ...filter, except: ["task_open"] });
  const open = await findCurrent(context, reader, {
    ...filter,
    only: ["task_open"],
    limit: MOST_OFFERS,
  });

  const folded = [...new Set(open.items.map(({ room }) => room))].flatMap((room) => {
    const [first, ...others] = open.items.filter((item) => item.room === room);
    const last = others.at(-1);
    if (!first || !last) return first ?? [];

    return { ...first, id: last.id, text: `${first.text} (and ${others.length} more)` };
  });

  return {
    items: [...own.items, ...folded].slice(0, filter.limit),
    total: own.total + folded.length,
  };
}

/** Marks what `findTellable` gave as read, and resolves to the items that are this call's to tell. */
export async function markTold(
  context: InboxContext,
  reader: Reader,
  items: readonly Item[],
): Promise<Item[]> {
  const told = await markItems(context, items, "read");

  for (const item of told) {
    if (item.kind === "task_open") await markOpenTasksRead(context, reader, item);
  }
  return told;
}
