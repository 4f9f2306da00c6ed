import type { Grant } from "@/lib/auth/grant";
import { Prisma } from "@/lib/db/generated/client";
import { type MemoryRow, rowsUnder } from "@/lib/memory/memory-rows";
import { findAsks } from "@/lib/negotiation/find-asks";
import { listHistory } from "@/lib/negotiation/list-sessions";
import type { Door } from "@/lib/operations/caller";
import type { Plan, Task } from "@/lib/plan/plan";
import { describeSignal, explainCollision } from "@/lib/presence/describe-collision";
import { describePlace, type Presence } from "@/lib/presence/presence";
import { readRoster } from "@/lib/presence/read-roster";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import type { Section } from "./compose-briefing";
import { describeAsk, howTo } from "./describe-ask";
import { GIST_READS, gistOf } from "./gist";
import { type Listed, readMessages } from "./read-messages";

export interface Reader {
  readonly handle?: string;
  readonly grant?: Grant;
  readonly door: Door;
  readonly budget: number;
}

type Opening = Pick<MemoryRow, "key" | "title" | "body">;

/** No section could show more than one item for this many tokens of budget. */
const TOKENS_PER_ITEM = 50;

/** Everything that a briefing could say, in the order that it says it. */
export async function gatherSections(
  hall: Hall,
  room: Room,
  plan: Plan,
  reader: Reader,
): Promise<Section[]> {
  const limit = Math.ceil(reader.budget / TOKENS_PER_ITEM);
  const open = plan.tasks.filter((task) => !task.done);
  const isOwn = (task: Task): boolean => task.claimed_by === reader.handle;
  const { collisions, others } = await whoIsWorking(hall, room, reader);
  const messages = await readMessages(hall, room, reader.handle, limit);
  const fromList = (
    heading: string,
    list: Listed["list"],
    describe: (item: Listed) => string,
  ): Section => {
    const items = messages.filter((message) => message.list === list);
    const { total, isAtLeast } = items[0] ?? {};
    return { ...listed(heading, items.map(describe), total), isAtLeast };
  };

  return [
    { ...listed("Sessions", await sessionLines(hall, room, reader)), isUrgent: true },
    { ...listed("Collisions", collisions), isUrgent: true },
    { ...listed("Your claims", open.filter(isOwn).map(describeOwnTask)), isUrgent: true },
    fromList("Messages to you today", "inbox", describeMessage),
    listed("Open tasks", open.filter((task) => !isOwn(task)).map(describeTask)),
    fromList("Open concerns", "concern", describeEvent),
    fromList("Open actions", "action", describeEvent),
    await latest(hall, room, "Latest decisions", "decisions/", limit),
    await latest(hall, room, "What has failed", "failed/", limit),
    await latest(hall, room, "Context", "context/", limit),
    listed("Also working", others),
  ];
}

function listed(heading: string, items: readonly string[], total = items.length): Section {
  return { heading, items, total };
}

function describeOwnTask(task: Task): string {
  return `[${task.id}] ${task.text.slice(0, 400).toWellFormed()}`;
}

function describeTask({ id, text, claimed_by }: Task): string {
  return `[${id}] ${claimed_by ? `(claimed by ${claimed_by}) ` : ""}${text}`;
}

async function sessionLines(hall: Hall, room: Room, { handle, door }: Reader): Promise<string[]> {
  const asks = handle === undefined ? [] : await findAsks(hall, { handle, room: room.name });
  if (asks.length > 0) return asks.map((ask) => describeAsk(ask, door));

  const [live] = await hall.db.remember(["sessions"], `live session ${room.id}`, () =>
    listHistory(hall, { parent_room: room.name, state: "live", limit: 1, offset: 0 }),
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
  hall: Hall,
  room: Room,
  { handle, grant }: Reader,
): Promise<{ collisions: string[]; others: string[] }> {
  const { presences, collisions } = await readRoster(hall, grant);
  const project = presences.find((presence) => presence.agent_id === handle)?.root;
  const near = presences.filter(
    (presence) => presence.room === room.name || presence.root === project,
  );
  return {
    collisions: collisions
      .filter(({ agent_ids }) => near.some((presence) => agent_ids.includes(presence.agent_id)))
      .map((collision) => explainCollision(collision, presences)),
    others: near.filter((presence) => presence.agent_id !== handle).map(describePresence),
  };
}

function describePresence(presence: Presence): string {
  const place = describePlace(presence);
  const task = presence.task_ref ? `; on: ${presence.task_ref}` : "";
  return `${presence.agent_id}, in ${place}, ${describeSignal(presence)}${task}`;
}

function describeMessage({ sender, content }: Listed): string {
  return `${sender}: ${content}`;
}

function describeEvent({ id, sender, status, content }: Listed): string {
  const progress = status === "in_progress" ? ", in progress" : "";
  return `[${id.slice(0, 8)}] (${sender}${progress}) ${content}`;
}

async function latest(
  hall: Hall,
  room: Room,
  heading: string,
  prefix: string,
  limit: number,
): Promise<Section> {
  await hall.memory.awaitFirstScan(room);
  const source = rowsUnder(room, prefix);
  return hall.db.remember([source], `latest ${limit} of ${source}`, async () => {
    const where = Prisma.sql`room_id = ${room.id} AND starts_with(key, ${prefix})`;
    const notes = await hall.db.query<Opening & { total: number }>(Prisma.sql`
      SELECT key, title, left(body, ${GIST_READS}) AS body,
             (SELECT count(*)::int FROM memories WHERE ${where}) AS total
      FROM memories WHERE ${where} ORDER BY updated_at DESC, serial DESC LIMIT ${limit}`);
    return listed(heading, notes.map(describeMemory), notes[0]?.total);
  });
}

function describeMemory({ key, title, body }: Opening): string {
  return `${key}: ${[title, gistOf(body)].filter(Boolean).join(" · ")}`;
}
