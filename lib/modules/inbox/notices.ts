import type { Message } from "@/lib/modules/messages/contract";
import { claimNextTask, listReadyTasks } from "@/lib/modules/plan/contract";
import { tellCollisions, tellNamesakes } from "@/lib/modules/presence";
import { handshake, listPresences } from "@/lib/modules/presence/contract";
import { roomNameOf } from "@/lib/modules/rooms/contract";
import type { Caller } from "@/lib/platform/operations/caller";
import type { Operation } from "@/lib/platform/operations/define";
import { mayActAs } from "@/lib/platform/operations/grant";
import { count } from "@/lib/platform/text/format";
import { clip } from "@/lib/platform/text/one-line";
import type { InboxContext } from "./context";
import { findTellable, markTold } from "./current-items";
import type { Reader } from "./directory";
import { describeItem, type Item, withoutAdvice, wordStep } from "./item";
import { getBriefing, takeInbox } from "./operations";

import { findSessionItems } from "./session-items";
import { hasUnread, markItems, markMessagesRead, markOpenTasksRead } from "./store/items";
import { addMark, readMarks } from "./store/marks";

/** The call that notices go out with. A refused one has no output. */
export interface Call {
  readonly operation: Operation;
  readonly input?: unknown;
  readonly output?: unknown;
}

/** Notices travel in a header, percent-encoded, and a proxy may refuse headers past 8 KB. */
const HEADER_BYTES = 7000;
const ITEM_BYTES = 3000;
const PREVIEW_CHARACTERS = 200;
const MOST_ITEMS = 10;
const MOST_TURNS = 2;
/** The tools cut a longer message when they list it. */
const LISTED_WHOLE = 2000;

/** These calls' own answers say what a session wants, in the room that they name. */
const ABOUT_SESSIONS =
  /\/(negotiation(\/await|\/reply)?|table(\/(say|pass|offers|ready|commit|change))?|sessions(\/spawn)?|agent-context|asks|news)$/;

const SHOW_COLLISIONS = [handshake.name, listPresences.name, getBriefing.name];

const PICK_A_TASK = [claimNextTask.name, listReadyTasks.name];

const READ_INBOX = { command: "inbox", tool: "the open_asks tool" };

/** What a busy agent would not otherwise see. All but a session's turn is said once. */
export async function collectNotices(
  context: InboxContext,
  caller: Caller,
  call: Call,
): Promise<string[]> {
  const { handle, grant } = caller;
  if (handle === undefined || call.operation.passive || context.closing.aborted) return [];
  if (!mayActAs(grant, handle) || grant?.ended?.aborted) return [];
  if (call.operation.name === takeInbox.name && call.output !== undefined) return [];

  try {
    const reader = await context.directory.readerOf(handle, caller);
    const turns = await tellSessions(context, reader, call);
    // What is for the person waits in the Hall until they look, not until they type a command.
    if (caller.isPerson || reader.isPerson) return turns;

    const isDescribed = SHOW_COLLISIONS.includes(call.operation.name) && call.output !== undefined;
    const collisions = [
      ...(await tellNamesakes(context, caller)),
      ...(await tellCollisions(context, handle, grant, isDescribed)),
    ];
    const room = HEADER_BYTES - sizeOf([...collisions, ...turns].join('","'));

    return [...collisions, ...(await tellItems(context, reader, call, room)), ...turns];
  } catch (error) {
    context.logger.error(`The notices for ${handle} could not be gathered.`, error);
    return [];
  }
}

async function tellSessions(context: InboxContext, reader: Reader, call: Call): Promise<string[]> {
  const { operation, output } = call;
  const notices: string[] = [];

  for (const item of await findSessionItems(context, reader)) {
    if (notices.length === MOST_TURNS) break;

    const isSaid = ABOUT_SESSIONS.test(operation.path) && isAbout(call, item.room);
    if (item.kind === "join") {
      const isOpener = isSaid && operation.mutates && output !== undefined;
      if ((isSaid && !isOpener) || (await readMarks(context, reader)).has(item.id)) continue;
      if (!(await addMark(context.db.prisma, reader, item.id))) continue;
    }
    if (!isSaid) notices.push(describeItem(item));
  }
  return notices;
}

/** A call that names no room is about them all. */
function isAbout({ input }: Call, room: string | null): boolean {
  const { room: named } = (input ?? {}) as { room?: unknown };
  return typeof named !== "string" || roomNameOf(named) === room;
}

/** As many unread items as fit. The others stay unread, and come with the next call. */
async function tellItems(
  context: InboxContext,
  reader: Reader,
  call: Call,
  bytes: number,
): Promise<string[]> {
  if (!(await hasUnread(context.db, reader))) return [];

  await markMessagesRead(context, reader, messagesShownBy(call));
  // An agent that has just picked from a room's tasks needs no word of those that it left.
  if (PICK_A_TASK.includes(call.operation.name) && call.output !== undefined) {
    await markOpenTasksRead(context, reader, call.input as { room: string });
  }

  const found = await findTellable(context, reader, { state: "unannounced", limit: MOST_ITEMS });
  const isBriefing = call.operation.name === getBriefing.name && call.output !== undefined;

  const notices = new Map<Item, string>();
  const cut = new Set<Item>();
  let left = bytes;

  for (const item of found.items) {
    if (isBriefing && isAbout(call, item.room)) continue;

    const whole = describeItem(withoutRepeatedAdvice(item, [...notices.keys()]));
    const notice = sizeOf(whole) <= ITEM_BYTES ? whole : preview(item, reader);
    left -= sizeOf(`${notice}","`);
    if (left < 0) break;

    notices.set(item, notice);
    if (notice !== whole) cut.add(item);
  }

  const uncut = [...notices.keys()].filter((item) => !cut.has(item));
  const own = [
    ...(await markTold(context, reader, uncut)),
    ...(await markItems(context, [...cut], "previewed")),
  ];
  const told = [...notices].filter(([item]) => own.includes(item)).map(([, notice]) => notice);
  const more = isBriefing ? 0 : found.total - notices.size;
  const step = wordStep(READ_INBOX, null, reader.door);

  return more > 0 ? [...told, `${count(more, "more item")} unread. ${step}`] : told;
}

/** The ways out are the same for each conflict but for the names. */
function withoutRepeatedAdvice(item: Item, earlier: readonly Item[]): Item {
  return earlier.some((one) => withoutAdvice(one) !== one) ? withoutAdvice(item) : item;
}

function preview(item: Item, { door }: Reader): string {
  return describeItem({
    ...item,
    text: clip(item.text, PREVIEW_CHARACTERS),
    options: undefined,
    next: `That is only its start. ${wordStep(READ_INBOX, null, door)}`,
  });
}

/** A list of messages, or a wait for them, has delivered those that are in its answer. */
function messagesShownBy({ output }: Call): string[] {
  const { messages } = (output ?? {}) as { messages?: unknown };

  return (Array.isArray(messages) ? (messages as Message[]) : [])
    .filter(({ content }) => content.length <= LISTED_WHOLE)
    .map(({ id }) => id);
}

function sizeOf(notice: string): number {
  return encodeURIComponent(JSON.stringify(notice)).length;
}
