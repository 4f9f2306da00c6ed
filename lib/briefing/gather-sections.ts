import type { Grant } from "@/lib/auth/grant";
import { countMemories, findMemories } from "@/lib/memory/find-memories";
import type { MemoryView } from "@/lib/memory/memory";
import { findMessages } from "@/lib/messages/find-messages";
import { eventOf, type Message } from "@/lib/messages/message";
import { findAsks } from "@/lib/negotiation/find-asks";
import { listHistory } from "@/lib/negotiation/list-sessions";
import type { Door } from "@/lib/operations/caller";
import type { Plan, Task } from "@/lib/plan/plan";
import { describeSignal, explainCollision } from "@/lib/presence/describe-collision";
import { describePlace, type Presence } from "@/lib/presence/presence";
import { readRoster } from "@/lib/presence/read-roster";
import { roomChannel } from "@/lib/rooms/channel";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import type { Section } from "./compose-briefing";
import { describeAsk, howTo } from "./describe-ask";
import { gistOf } from "./gist";

export interface Reader {
  readonly handle?: string;
  readonly grant?: Grant;
  readonly door: Door;
  readonly budget: number;
}

const RECENT_MS = 24 * 3_600_000;
const MAX_MESSAGES = 5;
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

  return [
    { ...listed("Sessions", await sessionLines(hall, room, reader)), isUrgent: true },
    { ...listed("Collisions", collisions), isUrgent: true },
    { ...listed("Your claims", open.filter(isOwn).map(describeOwnTask)), isUrgent: true },
    await messagesTo(hall, room, reader.handle),
    listed("Open tasks", open.filter((task) => !isOwn(task)).map(describeTask)),
    await ledger(hall, room, "Open concerns", "concern", limit),
    await ledger(hall, room, "Open actions", "action", limit),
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
  const session = `A session${live.topic ? ` on “${live.topic}”` : ""}`;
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

async function messagesTo(hall: Hall, room: Room, handle: string | undefined): Promise<Section> {
  const heading = "Messages to you today";
  if (handle === undefined) return listed(heading, []);
  const { messages, total } = await findMessages(hall, roomChannel(room), {
    recipient: handle,
    exclude_type: "coordination_tick",
    since: String(Date.now() - RECENT_MS),
    limit: MAX_MESSAGES,
    offset: 0,
  });
  return listed(
    heading,
    messages.map((message) => `${message.sender_handle}: ${message.content}`),
    total,
  );
}

async function ledger(
  hall: Hall,
  room: Room,
  heading: string,
  kind: string,
  limit: number,
): Promise<Section> {
  const query = { kind, status: "unresolved" as const, limit, offset: 0 };
  const { messages, total } = await findMessages(hall, roomChannel(room), query);
  return listed(heading, messages.map(describeEvent), total);
}

function describeEvent(event: Message): string {
  const progress = eventOf(event)?.status === "in_progress" ? ", in progress" : "";
  return `[${event.id.slice(0, 8)}] (${event.sender_handle}${progress}) ${event.content}`;
}

async function latest(
  hall: Hall,
  room: Room,
  heading: string,
  prefix: string,
  limit: number,
): Promise<Section> {
  await hall.memory.awaitFirstScan(room);
  return hall.db.remember(["memories"], `latest ${room.id} ${prefix} ${limit}`, async () => {
    const memories = await findMemories(hall, room, { prefix, limit });
    const total =
      memories.length < limit ? memories.length : await countMemories(hall, room, prefix);
    return listed(heading, memories.map(describeMemory), total);
  });
}

function describeMemory({ key, title, content_text }: MemoryView): string {
  return `${key}: ${[title, gistOf(content_text)].filter(Boolean).join(" · ")}`;
}
