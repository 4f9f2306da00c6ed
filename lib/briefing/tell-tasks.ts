import { type Grant, reachesRoom } from "@/lib/auth/grant";
import { rowsUnder } from "@/lib/memory/memory-rows";
import { asAnnounced } from "@/lib/plan/announce-plan";
import { withoutDecision } from "@/lib/plan/decision-mark";
import { isOpenTo, mentions } from "@/lib/plan/mentions";
import { PLAN_FOLDER, type TaskChange } from "@/lib/plan/plan";
import { readPlanChanges } from "@/lib/plan/read-changes";
import { readPlan } from "@/lib/plan/read-plan";
import { findRoom, type Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { clip } from "@/lib/text/one-line";
import { markTold, readTold } from "./inbox";

/** An agent that has been away for more of the room's log than this has the briefing for the rest. */
const LOOK_BACK = 500;
const QUOTED_CHARACTERS = 160;

/** One notice for the tasks that have opened to an agent since its last call, and are still free. */
export async function tellTasks(
  hall: Hall,
  agentId: string,
  grant: Grant | undefined,
): Promise<string[]> {
  const trails = await hall.presence.trails(new Date());
  const name = trails.find((trail) => trail.agentId === agentId)?.room;
  if (!name || !reachesRoom(grant, name)) return [];

  const room = await findRoom(hall, name);
  if (!room) return [];

  const news = (await takeUntold(hall, agentId, room)).filter((each) => isNewsTo(each, agentId));
  if (news.length === 0) return [];

  const texts = new Set(news.map(({ text }) => text));
  const free = (await readPlan(hall, room)).tasks.filter(
    ({ done, claimed_by, text }) =>
      !done && !claimed_by && texts.has(asAnnounced(text)) && isOpenTo(text, agentId),
  );
  const own = free.find(({ text }) => mentions(text, agentId));
  const task = own ?? free[0];
  if (!task) return [];

  const quote = clip(withoutDecision(task.text), QUOTED_CHARACTERS);
  const more = free.length > 1 ? ` The plan has ${free.length - 1} more that you could take.` : "";
  return [
    own
      ? `Task ${task.id} in ${name} is for you: “${quote}” Claim it when you start.${more}`
      : `Task ${task.id} in ${name} is open to anyone: “${quote}” Claim it if you can take it.${more}`,
  ];
}

/** Nothing on an agent's first call in a room: what is there by then is the briefing's to tell. */
async function takeUntold(hall: Hall, agentId: string, room: Room): Promise<TaskChange[]> {
  // Only a write to a plan file opens a task, so the claims that this misses do not matter.
  const plan = rowsUnder(room, `${PLAN_FOLDER}/`);
  const changes = await hall.db.remember([plan], `changes to ${plan}`, () =>
    readPlanChanges(hall, room.name, LOOK_BACK),
  );
  // No handle holds a line break.
  const inbox = `${agentId}\n${room.name}`;
  const toldUntil = await readTold(hall, inbox);
  const head = BigInt(changes[0]?.seq ?? 0);
  if (toldUntil !== undefined && head <= toldUntil) return [];

  await markTold(hall, inbox, head);
  return changes.filter(({ seq }) => seq > (toldUntil ?? head)).flatMap(({ tasks }) => tasks);
}

function isNewsTo({ kind, by, text, was }: TaskChange, agentId: string): boolean {
  if (by === agentId) return false;
  if (was === undefined) return kind === "added" || kind === "unticked";
  return mentions(text, agentId) ? !mentions(was, agentId) : !isOpenTo(was, agentId);
}
