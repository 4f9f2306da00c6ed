import { type MemoryRow, rowsUnder } from "@/lib/modules/memory";
import { describeOpenTasks, isOpen, type Plan, type Task } from "@/lib/modules/plan/contract";
import { readRoster } from "@/lib/modules/presence";
import {
  describeConflict,
  describePlace,
  describeSignal,
  explainCollision,
  isSameProject,
  type Presence,
} from "@/lib/modules/presence/contract";
import type { Room } from "@/lib/modules/rooms";
import { findAsks, listHistory } from "@/lib/modules/sessions";
import { Prisma } from "@/lib/platform/db/generated/client";
import type { Caller, Door } from "@/lib/platform/operations/caller";
import { clip, withoutMarks } from "@/lib/platform/text/one-line";
import type { Section } from "./compose-briefing";
import type { InboxContext } from "./context";
import { describeAsk, howTo } from "./describe-ask";
import { describeItem, withoutAdvice, wordStep } from "./item";
import { type Listed, readLedger } from "./read-ledger";
import { findItemsCached, type Page } from "./store/items";

export interface Reader extends Caller {
  readonly budget: number;
}

type Opening = Pick<MemoryRow, "key" | "title" | "body">;

/** No section could show more than one item for this many tokens of budget. */
const TOKENS_PER_ITEM = 50;
const TOKENS_PER_MESSAGE = 10;
/** One action or concern may take about a tenth of the budget. */
const EVENT_CHARACTERS_PER_TOKEN = 0.4;

/** Everything that a briefing could say, in the order that it says it. */
export async function gatherSections(
  context: InboxContext,
  room: Room,
  plan: Plan,
  reader: Reader,
): Promise<Section[]> {
  const limit = Math.ceil(reader.budget / TOKENS_PER_ITEM);
  const open = plan.tasks.filter(isOpen);
  const unreadable = plan.warnings.filter(({ kind }) => kind === "unreadable");
  const isOwn = (task: Task): boolean => task.claimed_by === reader.handle;
  const { collisions, conflicts, others } = await whoIsWorking(context, room, reader);
  const unread = await findUnread(context, room, reader);
  const characters = Math.floor(reader.budget * EVENT_CHARACTERS_PER_TOKEN);
  const ledger = await readLedger(context, room, limit, characters + 1);
  const fromLedger = (heading: string, kind: string): Section => {
    const events = ledger.filter((event) => event.kind === kind);
    const others = events.filter(({ id }) => !unread.items.some((item) => item.message_id === id));
    const total = (events[0]?.total ?? 0) - (events.length - others.length);
    const lines = others.map((event) => describeEvent(event, characters, reader.door));

    return { ...listed(heading, lines, total), isShortened: true };
  };

  return [
    { ...listed("Sessions", await sessionLines(context, room, reader)), isUrgent: true },
    { ...listed("Collisions", collisions), isUrgent: true },
    // A conflict that is unread is listed there.
    {
      ...listed(
        "Conflicts",
        unread.items.filter(({ kind }) => kind === "conflict").length < conflicts.length
          ? conflicts
          : [],
      ),
      isUrgent: true,
    },
    {
      ...listed(
        "The plan is incomplete",
        unreadable.map(({ message }) => message),
      ),
      isUrgent: true,
    },
    { ...listed("Your claims", open.filter(isOwn).map(describeOwnTask)), isUrgent: true },
    {
      ...listed("Unread", unread.items.map(withoutAdvice).map(describeItem), unread.total),
      isUrgent: true,
      rest: wordStep({ command: "inbox", tool: "the open_asks tool" }, null, reader.door),
    },
    listed(
      "Open tasks",
      describeOpenTasks(
        open.filter((task) => !isOwn(task)),
        reader.handle,
      ),
    ),
    fromLedger("Open concerns", "concern"),
    fromLedger("Open actions", "action"),
    await latest(context, room, "Latest decisions", "decisions/", limit),
    await latest(context, room, "What has failed", "failed/", limit),
    await latest(context, room, "Context", "context/", limit),
    listed("Also working", others),
  ];
}

function listed(heading: string, items: readonly string[], total = items.length): Section {
  return { heading, items, total };
}

/** The tasks that are ready have a section of their own. */
async function findUnread(context: InboxContext, room: Room, caller: Reader): Promise<Page> {
  if (caller.handle === undefined) return { items: [], total: 0 };

  const reader = await context.directory.readerOf(caller.handle, caller);
  const limit = Math.ceil(caller.budget / TOKENS_PER_MESSAGE);

  return findItemsCached(context, reader, {
    room: room.name,
    except: ["task_open", "task_ready"],
    limit,
  });
}

function describeOwnTask(task: Task): string {
  const block = task.blocked_reason ? ` (blocked: ${task.blocked_reason})` : "";
  return `[${task.uid}] ${task.title.slice(0, 400).toWellFormed()}${block}`;
}

async function sessionLines(
  context: InboxContext,
  room: Room,
  { handle, door }: Reader,
): Promise<string[]> {
  const asks = handle === undefined ? [] : await findAsks(context, { handle, room: room.name });
  if (asks.length > 0) return asks.map((ask) => describeAsk(ask, door));

  const [live] = await context.db.cached(["sessions"], `live session ${room.id}`, () =>
    listHistory(context, { parent_room: room.name, state: "live", limit: 1, offset: 0 }),
  );
  if (!live) return [];
  const session = live.change
    ? `${live.change.summary} A session to settle that`
    : `A session${live.topic ? ` on “${live.topic}”` : ""}`;
  if (handle !== undefined && live.participants.includes(handle)) {
    return [`${session} is under way and you have a seat. ${howTo("reply", room.name, door)}`];
  }
  return live.stage === "join"
    ? [`${session} is open to join. ${howTo("join", room.name, door)}`]
    : [`${session} is under way among ${live.participants.join(", ")}.`];
}

/** Those in this room or in the reader's project; without a reader, everyone's collisions. */
async function whoIsWorking(
  context: InboxContext,
  room: Room,
  { handle, grant }: Reader,
): Promise<{ collisions: string[]; conflicts: string[]; others: string[] }> {
  const { presences, collisions, conflicts = [] } = await readRoster(context, grant);
  const own = presences.find((presence) => presence.agent_id === handle);
  const near = presences.filter(
    (presence) => presence.room === room.name || (own && isSameProject(own, presence)),
  );
  return {
    conflicts: conflicts
      .filter((conflict) =>
        handle ? conflict.agent_ids.includes(handle) : conflict.room === room.name,
      )
      .map((conflict) =>
        describeConflict(conflict, conflict.sides[1]?.agents.includes(handle ?? "") ? 1 : 0),
      ),
    collisions: collisions
      .filter(({ merge }) => merge !== "clean" && merge !== "conflict")
      .filter(({ agent_ids }) => near.some((presence) => agent_ids.includes(presence.agent_id)))
      .map((collision) => explainCollision(collision, presences)),
    others: near.filter((presence) => presence.agent_id !== handle).map(describePresence),
  };
}

function describePresence(presence: Presence): string {
  const place = describePlace(presence);
  const task = presence.task_ref ? `; on: ${presence.task_ref}` : "";
  const { observed, declared_intent } = presence.mutation;
  const signal = observed === "edit" || declared_intent ? `, ${describeSignal(presence)}` : "";
  return `${presence.agent_id}, in ${place}${signal}${task}`;
}

function describeEvent(event: Listed, characters: number, door: Door): string {
  const { sender, recipient, status, content } = event;
  const id = event.id.slice(0, 8);
  const about = `${sender}${recipient ? ` to ${recipient}` : ""}${status === "in_progress" ? ", in progress" : ""}`;

  const step = { command: `event show ${id}`, tool: `the events tool with action list, id ${id}` };
  const rest = content.length > characters ? ` (cut) ${wordStep(step, null, door)}` : "";

  return `[${id}] (${about}) ${clip(content, characters)}${rest}`;
}

async function latest(
  context: InboxContext,
  room: Room,
  heading: string,
  prefix: string,
  limit: number,
): Promise<Section> {
  await context.memory.awaitFirstScan(room);
  const source = rowsUnder(room, prefix);
  return context.db.cached([source], `latest ${limit} of ${source}`, async () => {
    const where = Prisma.sql`room_id = ${room.id} AND starts_with(key, ${prefix}) AND superseded_by IS NULL`;
    const notes = await context.db.query<Opening & { total: number }>(Prisma.sql`
      SELECT key, title, left(body, ${GIST_READS}) AS body,
             (SELECT count(*)::int FROM memories WHERE ${where}) AS total
      FROM memories WHERE ${where} ORDER BY updated_at DESC, serial DESC LIMIT ${limit}`);
    return listed(heading, notes.map(describeMemory), notes[0]?.total);
  });
}

function describeMemory({ key, title, body }: Opening): string {
  return `${key}: ${[title, gistOf(body)].filter(Boolean).join(" · ")}`;
}

/** How many of a note's first characters. */
const GIST_READS = 1500;

const TABLE_HEAD = /^\|.*\n\|[-:| ]+$/gm;
const TABLE_ROW = /^\|([^|\n]*)\|([^|\n]*).*/gm;

/** A note's opening without its markup. A table has its facts, and needs only one paragraph beside it. */
export function gistOf(markdown: string): string {
  const opening = markdown.slice(0, GIST_READS).toWellFormed();
  const blocks = opening.replace(/^#{1,6} .*/gm, "").split(/\n\s*\n/);
  const table = blocks.find((block) => block.trimStart().startsWith("|"));
  const prose = blocks.filter((block) => !block.trimStart().startsWith("|"));
  const facts = table
    ?.replace(TABLE_HEAD, "")
    .replace(TABLE_ROW, (_, name: string, value: string) => `${name.trim()}: ${value.trim()};`);
  return withoutMarks(
    [facts, ...(table ? prose.filter((block) => block.trim()).slice(0, 1) : prose)].join("\n"),
  );
}
