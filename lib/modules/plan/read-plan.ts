import { findMemory, listFolder } from "@/lib/modules/memory";
import { describeSuccessor } from "@/lib/modules/memory/contract";
import type { Room } from "@/lib/modules/rooms";
import { clip } from "@/lib/platform/text/one-line";
import { inTurns } from "@/lib/platform/turns";
import type { PlanContext } from "./context";
import { requireTask, type TaskReference } from "./find-task";
import { readTitle } from "./format/title";
import { lineageOf, type TaskNode } from "./outline";
import { isOpen, type Plan, planKey, type Task, type TaskBrief, TITLE_SLUG } from "./plan";
import { describeSilence, findHeldBy, presentTask, summarize, takeOver } from "./present";
import type { PlanState } from "./state";
import { readEvidence } from "./store/evidence";
import { readJournal } from "./store/journal";
import { loadPlan } from "./store/load-plan";
import { findWarnings } from "./warnings";

/** As the files are now. It takes the room's lock if they have changed, so do not hold it. */
export async function readPlan(context: PlanContext, room: Room): Promise<Plan> {
  const plan = await loadPlan(context, room);
  const evidence = await readEvidence(context, room);
  const memoryOf = (slug: string) => plan.memories.find(({ key }) => key === planKey(slug));

  const tasks: Task[] = [];
  await inTurns(plan.outline.tasks, (task) => void tasks.push(presentTask(plan, task, evidence)));
  let start = 0;
  const files = plan.outline.files.map(({ slug, body, uids }) => ({
    slug,
    title: memoryOf(slug)?.title ?? slug,
    content: body,
    tasks: tasks.slice(start, (start += uids.length)),
  }));
  return {
    room: room.name,
    title: readTitle(memoryOf(TITLE_SLUG)?.body ?? ""),
    files,
    tasks,
    open_count: tasks.filter(isOpen).length,
    done_count: tasks.filter(({ done }) => done).length,
    warnings: findWarnings(plan),
  };
}

export async function showTask(
  context: PlanContext,
  room: Room,
  reference: TaskReference,
  caller?: string,
): Promise<TaskBrief> {
  const plan = await loadPlan(context, room);
  const task = requireTask(plan, reference, caller);
  const brief = await briefOf(context, plan, task, caller);
  const silence = brief.claimed_by !== caller && describeSilence(plan.claims.get(task.uid));
  if (!silence) return brief;

  const advice = caller
    ? ` If your user says that it has stopped: ${takeOver(plan, task, caller)}`
    : "";
  return { ...brief, warning: `${brief.claimed_by} has been ${silence}.${advice}` };
}

/** By task, such as `silent for 12m`, where the holder has made no call for `leastMs`. */
export async function readSilences(
  context: PlanContext,
  room: Room,
  leastMs: number,
): Promise<Map<string, string | undefined>> {
  const { claims } = await loadPlan(context, room);
  return new Map([...claims].map(([uid, claim]) => [uid, describeSilence(claim, leastMs)]));
}

/** One task with its evidence, as the plan now has it. */
export async function taskOf(context: PlanContext, plan: PlanState, task: TaskNode): Promise<Task> {
  const now = plan.outline.byUid.get(task.uid) ?? task;
  return presentTask(plan, now, await readEvidence(context, plan.room, [task.uid]));
}

export async function briefOf(
  context: PlanContext,
  plan: PlanState,
  task: TaskNode,
  caller?: string,
): Promise<TaskBrief> {
  const uids = [task, ...task.after].map(({ uid }) => uid);
  const evidence = await readEvidence(context, plan.room, uids);
  return {
    ...presentTask(plan, task, evidence),
    journal: await readJournal(context, plan.room, task.uid),
    part_of: task.parent ? summarize(plan, task.parent) : null,
    comes_after: task.after.map((other) => {
      const { uid, title, state, done_by, branch, commit, landed } = presentTask(
        plan,
        other,
        evidence,
      );
      return { uid, title, state, done_by, branch, commit, landed };
    }),
    decision: await findDecision(context, plan.room, task),
    holding: findHeldBy(plan, caller)
      .filter((other) => other !== task)
      .map((other) => summarize(plan, other)),
  };
}

const DECISIONS_FOLDER = "decisions";
const DECISION_CHARACTERS = 600;

/** A decision's key ends in the short id that its tasks carry. */
async function findDecision(
  context: PlanContext,
  room: Room,
  task: TaskNode,
): Promise<TaskBrief["decision"]> {
  const shortId = lineageOf(task).find(({ item }) => item.decision)?.item.decision;
  if (!shortId) return null;
  const keys = [...listFolder(room.dir, DECISIONS_FOLDER).files.keys()];
  const key = keys.find((candidate) => candidate.endsWith(shortId));
  const note = key && (await findMemory(context, room, key));
  if (!note) return null;
  return {
    key,
    text: clip(note.content_text, DECISION_CHARACTERS),
    status: describeSuccessor(note),
  };
}
