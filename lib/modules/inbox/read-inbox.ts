import * as z from "zod";
import { tellCollisions } from "@/lib/modules/presence";
import { presenceChanged } from "@/lib/modules/presence/contract";
import { sessionChanged } from "@/lib/modules/sessions/contract";
import { longPoll } from "@/lib/platform/bus/follow";
import type { InboxContext } from "./context";
import { findCurrent, findTellable, markTold } from "./current-items";
import type { Reader } from "./directory";
import type { Item } from "./item";
import { type Inbox, inboxChanged } from "./operations";
import { TYPES_THAT_CONCERN } from "./rule/rule";
import { findSessionItems } from "./session-items";
import { isStored, type ItemFilter } from "./store/items";
import { addMark, readMarks } from "./store/marks";

export interface Wait {
  readonly timeoutS: number;
  readonly signal: AbortSignal;
}

const NOTHING: Inbox = { items: [], more: 0 };
const PAGE_SIZE = 50;
/** An answer ends with the item that passes this, so no item is ever cut. */
const PAGE_CHARACTERS = 24_000;
export const STIRRING_TYPES = [...TYPES_THAT_CONCERN, sessionChanged.type];

/** What is unread, as soon as there is any. It uses nothing up. */
export function peekInbox(
  context: InboxContext,
  reader: Reader,
  { timeoutS, signal }: Wait,
  { needs, known = [] }: Pick<ItemFilter, "needs" | "known">,
): Promise<Inbox> {
  const read = async (): Promise<Inbox> => {
    const turns = await findSessionItems(context, reader);
    const stored = await findCurrent(context, reader, { needs, known, limit: PAGE_SIZE });
    const page = firstPage(stored.items);

    return {
      items: [...turns.filter(({ id }) => !known.includes(id)), ...page],
      more: stored.total - page.length,
    };
  };
  const filter = { types: STIRRING_TYPES };

  return longPoll(context.bus, { filter, timeoutS, signal, read, isAnswer: hasItems });
}

/** What is unread, as soon as any of it is the reader's own business. Each item is given once. */
export function takeInbox(
  context: InboxContext,
  reader: Reader,
  { timeoutS, signal }: Wait,
): Promise<Inbox> {
  const filter = { types: [...STIRRING_TYPES, presenceChanged.type] };

  const isAnswer = ({ items }: Inbox): boolean => timeoutS === 0 || items.some(endsAWait);

  const read = async (): Promise<Inbox> => {
    if (signal.aborted) return NOTHING;

    const collisions = await takeCollisions(context, reader);
    const wishes = await findSessionItems(context, reader);
    // A session that the reader has chosen not to join must not end every wait.
    const told = timeoutS > 0 && wishes.length > 0 ? await readMarks(context, reader) : undefined;
    const stored = await findTellable(context, reader, { limit: PAGE_SIZE });
    const found = {
      items: [...collisions, ...wishes.filter(({ id }) => !told?.has(id)), ...stored.items],
      more: stored.total - stored.items.length,
    };

    return found.more > 0 || isAnswer(found) ? take(context, reader, found) : NOTHING;
  };

  return longPoll(context.bus, { filter, timeoutS, signal, read, isAnswer: hasItems });
}

function hasItems({ items }: Inbox): boolean {
  return items.length > 0;
}

/** The person's word to a whole room is read with the next item, and is no reason to wake. */
function endsAWait({ kind, needs }: Item): boolean {
  return needs || kind !== "announcement";
}

async function take(context: InboxContext, reader: Reader, found: Inbox): Promise<Inbox> {
  const standing = found.items.filter(({ id }) => !isStored(id));
  const stored = found.items.filter(({ id }) => isStored(id));
  const page = firstPage(stored);
  const taken = await markTold(context, reader, page);

  for (const { kind, id } of standing) {
    if (kind === "join") await addMark(context.db.prisma, reader, id);
  }
  if (reader.isPerson && taken.length > 0) await context.bus.publish(inboxChanged.entry({}));

  return { items: [...standing, ...taken], more: found.more + stored.length - page.length };
}

function firstPage(items: readonly Item[]): Item[] {
  let characters = 0;

  return items.filter(({ text }) => {
    const hasRoom = characters < PAGE_CHARACTERS;
    characters += text.length;
    return hasRoom;
  });
}

/** Presence works collisions out afresh, and keeps its own record of whom it has told. */
async function takeCollisions(context: InboxContext, reader: Reader): Promise<Item[]> {
  const texts = reader.isPerson ? [] : await tellCollisions(context, reader.handle, reader.grant);
  const at = new Date().toISOString();

  return texts.map((text, place) => ({
    id: `collision:${at}:${place}`,
    kind: "collision",
    needs: true,
    room: null,
    from: null,
    at,
    text,
  }));
}

/** Ends items for good, read or not. An id that names nothing is ignored. */
export function dismissItems(
  context: InboxContext,
  reader: Reader,
  ids: readonly string[],
): Promise<void> {
  return context.bus.transact(async (tx) => {
    const own = { recipient: { in: [...reader.names] } };
    const id = { in: ids.filter(isStored).map(BigInt) };
    const items = await tx.db.inboxItem.findMany({ where: { ...own, id } });
    const messageId = {
      in: [...items.flatMap((item) => item.messageId ?? []), ...ids.filter(isUuid)],
    };

    await tx.db.inboxItem.deleteMany({ where: { ...own, OR: [{ id }, { messageId }] } });
    for (const each of ids) if (!isStored(each)) await addMark(tx.db, reader, `dismissed:${each}`);
    tx.publish(inboxChanged.entry({}));
  });
}

/** Whether the reader has dismissed something that is no stored item, by its id. */
export async function readDismissed(
  context: InboxContext,
  reader: Reader,
): Promise<(id: string) => boolean> {
  const marks = await readMarks(context, reader);
  return (id) => marks.has(`dismissed:${id}`);
}

function isUuid(id: string): boolean {
  return z.guid().safeParse(id).success;
}
