import { rowsUnder } from "@/lib/modules/memory";
import { unexpired } from "@/lib/modules/messages";
import { postedTypeSchema } from "@/lib/modules/messages/contract";
import { asAnnounced, isOpenTo, mentions, readPlan, readPlanChanges } from "@/lib/modules/plan";
import { PLAN_FOLDER, type TaskChange, withoutDecision } from "@/lib/modules/plan/contract";
import { tellCollisions } from "@/lib/modules/presence";
import { findRoom, type Room } from "@/lib/modules/rooms";
import { findAsks } from "@/lib/modules/sessions";
import type { Ask } from "@/lib/modules/sessions/contract";
import type { Caller } from "@/lib/platform/operations/caller";
import type { Operation } from "@/lib/platform/operations/define";
import { type Grant, mayActAs, namesInReach, reachesRoom } from "@/lib/platform/operations/grant";
import { clip, oneLine } from "@/lib/platform/text/one-line";
import { describeAsk } from "./describe-ask";
import type { InboxContext } from "./handlers";

const MAX_NOTICES = 4;
/** They travel in a header, percent-encoded, and clients refuse headers past 16 KB. */
const MAX_CHARACTERS = 400;

/** These calls' own answers say what a session wants, in the room that they name. */
const ABOUT_SESSIONS =
  /\/(negotiation(\/await|\/reply)?|table(\/(say|pass|offers|ready|commit|change))?|sessions(\/spawn)?|agent-context|asks|news)$/;

/** What a busy agent would not otherwise see: new collisions, messages and tasks, and waiting sessions. */
export async function collectNotices(
  context: InboxContext,
  { handle, isPerson, door, grant }: Caller,
  { path }: Operation,
  input?: unknown,
): Promise<string[]> {
  if (handle === undefined || context.closing.aborted) return [];
  if (!mayActAs(grant, handle) || grant?.ended?.aborted) return [];
  try {
    const collisions = isPerson ? [] : await tellCollisions(context, handle, grant);
    const asks = (await findAsks(context, { handle, grant })).filter(
      (ask) => !(ABOUT_SESSIONS.test(path) && isInRoomOf(input, ask)),
    );
    const messages = isPerson ? [] : await tellMessages(context, handle, grant);
    const tasks = isPerson ? [] : await tellTasks(context, handle, grant);
    // A session asks again on the next call, and the others are told only once.
    return [...collisions, ...messages, ...tasks, ...asks.map((ask) => describeAsk(ask, door))]
      .slice(0, MAX_NOTICES)
      .map((notice) => clip(notice, MAX_CHARACTERS));
  } catch (error) {
    context.logger.error(`The notices for ${handle} could not be gathered.`, error);
    return [];
  }
}

/** A call that names no room is about them all. */
function isInRoomOf(input: unknown, ask: Ask): boolean {
  const { room = ask.room } = (input ?? {}) as { room?: unknown };
  return room === ask.room || room === ask.session;
}

/** An agent that has been away for longer than this many messages has the briefing for the rest. */
const LOOK_BACK = 500n;
const QUOTED_CHARACTERS = 280;

/** One notice for the messages sent to an agent, or naming it, that it has not been told of. */
async function tellMessages(
  context: InboxContext,
  agentId: string,
  grant: Grant | undefined,
): Promise<string[]> {
  const { message } = context.db.prisma;
  const newest = await context.db.cached(["messages"], "newest message", () =>
    message.findFirst({ orderBy: { seq: "desc" }, select: { seq: true } }),
  );
  const head = newest?.seq;
  const toldUntil = (await readTold(context, agentId)) ?? 0n;
  if (head === undefined || head <= toldUntil) return [];

  const candidates = await message.findMany({
    where: {
      seq: { gt: toldUntil, gte: head - LOOK_BACK, lte: head },
      room: grant?.rooms && { name: namesInReach(grant) },
      sender: { not: agentId },
      type: { in: postedTypeSchema.options },
      AND: [unexpired(), { OR: [{ recipient: agentId }, { content: { contains: "@" } }] }],
    },
    orderBy: { seq: "desc" },
  });
  await markTold(context, agentId, head);

  const [latest, ...earlier] = candidates.filter(
    ({ recipient, content }) => recipient === agentId || mentions(content, agentId),
  );
  if (!latest) return [];
  const quote = clip(oneLine(latest.content), QUOTED_CHARACTERS);
  const more =
    earlier.length > 0 ? ` The room's messages have ${earlier.length} more for you.` : "";
  return [`${latest.sender} wrote to you in ${latest.channel}: “${quote}”${more}`];
}

const QUOTED_TASK_CHARACTERS = 160;

/** One notice for the tasks that have opened to an agent since its last call, and are still free. */
async function tellTasks(
  context: InboxContext,
  agentId: string,
  grant: Grant | undefined,
): Promise<string[]> {
  const records = await context.presence.records(new Date());
  const name = records.find((record) => record.agentId === agentId)?.room;
  if (!name || !reachesRoom(grant, name)) return [];

  const room = await findRoom(context, name);
  if (!room) return [];

  const news = (await takeUntold(context, agentId, room)).filter((each) => isNewsTo(each, agentId));
  if (news.length === 0) return [];

  const texts = new Set(news.map(({ text }) => text));
  const free = (await readPlan(context, room)).tasks.filter(
    ({ done, claimed_by, text }) =>
      !done && !claimed_by && texts.has(asAnnounced(text)) && isOpenTo(text, agentId),
  );
  const own = free.find(({ text }) => mentions(text, agentId));
  const task = own ?? free[0];
  if (!task) return [];

  const quote = clip(withoutDecision(task.text), QUOTED_TASK_CHARACTERS);
  const more = free.length > 1 ? ` The plan has ${free.length - 1} more that you could take.` : "";
  return [
    own
      ? `Task ${task.id} in ${name} is for you: “${quote}” Claim it when you start.${more}`
      : `Task ${task.id} in ${name} is open to anyone: “${quote}” Claim it if you can take it.${more}`,
  ];
}

/** Nothing on an agent's first call in a room: what is there by then is the briefing's to tell. */
async function takeUntold(
  context: InboxContext,
  agentId: string,
  room: Room,
): Promise<TaskChange[]> {
  // Only a write to a plan file opens a task, so the claims that this misses do not matter.
  const plan = rowsUnder(room, `${PLAN_FOLDER}/`);
  const changes = await context.db.cached([plan], `changes to ${plan}`, () =>
    readPlanChanges(context, room.name),
  );
  // No handle holds a line break.
  const inbox = `${agentId}\n${room.name}`;
  const toldUntil = await readTold(context, inbox);
  const head = BigInt(changes[0]?.seq ?? 0);
  if (toldUntil !== undefined && head <= toldUntil) return [];

  await markTold(context, inbox, head);
  return changes.filter(({ seq }) => seq > (toldUntil ?? head)).flatMap(({ tasks }) => tasks);
}

function isNewsTo({ kind, by, text, was }: TaskChange, agentId: string): boolean {
  if (by === agentId) return false;
  if (was === undefined) return kind === "added" || kind === "unticked";
  return mentions(text, agentId) ? !mentions(was, agentId) : !isOpenTo(was, agentId);
}

/** How far an inbox has been told, or undefined if it is new. */
async function readTold(context: InboxContext, agentId: string): Promise<bigint | undefined> {
  const row = await context.db.cached(["inboxes"], `inbox ${agentId}`, () =>
    context.db.prisma.inbox.findUnique({ where: { agentId } }),
  );
  return row?.toldUntil;
}

async function markTold(context: InboxContext, agentId: string, toldUntil: bigint): Promise<void> {
  const mark = { agentId, toldUntil };
  await context.db.prisma.inbox.upsert({ where: { agentId }, create: mark, update: mark });
}
