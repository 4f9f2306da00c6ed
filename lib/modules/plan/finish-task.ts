import { BY_HAND } from "@/lib/modules/memory/contract";
import type { Room } from "@/lib/modules/rooms";
import type { OutputOf } from "@/lib/platform/operations/define";
import { changePlan } from "./change-plan";
import { takeNextTask } from "./claims";
import type { PlanContext, Remark } from "./context";
import { requireTask, type TaskReference } from "./find-task";
import type { Box } from "./format/checklist";
import { settleMilestones } from "./milestones";
import type { toggleTask as toggleOperation } from "./operations";
import type { TaskNode } from "./outline";
import { nameSome, summarize } from "./present";
import { taskOf } from "./read-plan";
import { findNewlyReady, holderOf, type PlanState } from "./state";
import { announcePlan, recordNews } from "./store/changes";
import { saveEvidence } from "./store/evidence";
import type { LoadedPlan } from "./store/load-plan";
import { saveBox } from "./store/save-plan";

type Outcome = OutputOf<typeof toggleOperation>;

interface Toggle extends TaskReference, Remark {
  readonly done?: boolean | null;
  readonly next?: boolean | null;
}

const MOST_READY = 20;

/** Finished work is recorded even where its claim has passed to another, who is then named. */
export async function toggleTask(
  context: PlanContext,
  room: Room,
  request: Toggle,
  author: string,
): Promise<Outcome> {
  return changePlan(context, room, async (plan) => {
    const task = requireTask(plan, request, author);
    const done = request.done ?? task.item.box !== "done";
    const { outcome, after } = await setBox(
      context,
      plan,
      task,
      done ? "done" : "open",
      request,
      author,
    );
    if (!request.next) return outcome;

    const claimant = { handle: author, branch: request.branch };
    return { ...outcome, next: (await takeNextTask(context, after, claimant)) ?? null };
  });
}

export async function dropTask(
  context: PlanContext,
  room: Room,
  request: TaskReference & Pick<Remark, "note">,
  author: string,
): Promise<Outcome> {
  return changePlan(context, room, async (plan) => {
    const task = requireTask(plan, request, author);
    return (await setBox(context, plan, task, "dropped", request, author)).outcome;
  });
}

async function setBox(
  context: PlanContext,
  plan: LoadedPlan,
  task: TaskNode,
  box: Box,
  { note, branch, commit, landed }: Remark,
  author: string,
): Promise<{ outcome: Outcome; after: LoadedPlan }> {
  const remark = { note, branch, commit, landed };
  if (task.item.box === box) {
    await addToRecord(context, plan, task, remark, author);
    return { outcome: { ...(await taskOf(context, plan, task)), ready: [] }, after: plan };
  }

  const saved = await saveBox(context, plan, task, box, author, remark);
  const after = await settleMilestones(context, saved, box === "open" ? [task.uid] : []);
  const freed = box === "open" ? [] : findNewlyReady(plan, after, after.outline.tasks);
  const holder = plan.claims.get(task.uid)?.handle;
  const warning = box === "open" ? "" : warnOfClosing(plan, task, box, author).join(" ");
  const outcome = {
    ...(await taskOf(context, after, task)),
    ...(holder && holder !== author && { claimed_by: holder }),
    ...(warning && { warning }),
    ready: freed.slice(0, MOST_READY).map((each) => summarize(after, each)),
  };
  return { outcome, after };
}

function warnOfClosing(plan: PlanState, task: TaskNode, box: Box, author: string): string[] {
  const holder = holderOf(plan, task);
  const questions = (plan.blocks.get(task.uid) ?? []).flatMap(({ key }) => key.slice(0, 8) || []);
  const steps = task.steps.filter(({ item }) => box === "done" && item.box === "open");
  return [
    holder !== undefined &&
      holder !== author &&
      `${task.uid} is ${box}, but it was claimed by ${holder}, who may be working on it.`,
    steps.length > 0 && `Steps still open: ${nameSome(steps.map(({ uid }) => uid))}.`,
    ...questions.map(
      (id) => `Its question is still open. To withdraw it: mycelium event resolve ${id}`,
    ),
  ].filter((warning) => warning !== false);
}

/** The box is already set, as when an agent ticked it in the file before it called. */
async function addToRecord(
  context: PlanContext,
  plan: LoadedPlan,
  task: TaskNode,
  { note, ...evidence }: Remark,
  actor: string,
): Promise<void> {
  const { done, done_by, done_at } = await taskOf(context, plan, task);
  const isOwn = done && evidence.commit && [null, BY_HAND, actor].includes(done_by);
  if (!isOwn && !note) return;

  await context.bus.transact(async (tx) => {
    if (isOwn) {
      const at = done_at ?? new Date().toISOString();
      await saveEvidence(tx.db, plan.room, [
        { ...evidence, uid: task.uid, done_by: actor, done_at: at },
      ]);
    }
    await recordNews(tx, plan, { changes: note ? [{ kind: "noted", task, actor, note }] : [] });
  });
}

/** Records whether the base has these commits, on every task that was finished with one. */
export async function setLanded(
  context: PlanContext,
  room: Room,
  commits: readonly string[],
  landed: boolean,
): Promise<number> {
  return context.bus.transact(async (tx) => {
    const { count } = await tx.db.taskEvidence.updateMany({
      where: {
        roomId: room.id,
        commit: { in: [...commits] },
        OR: [{ landed: null }, { landed: !landed }],
      },
      data: { landed, landedAt: landed ? new Date() : null },
    });
    if (count > 0) announcePlan(tx, room);
    return count;
  });
}
