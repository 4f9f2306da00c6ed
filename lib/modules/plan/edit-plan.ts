import { reviseMemory } from "@/lib/modules/memory";
import type { Room } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { ParsedInputOf } from "@/lib/platform/operations/define";
import { changePlan } from "./change-plan";
import { takeTask } from "./claims";
import type { PlanContext } from "./context";
import { requireTask } from "./find-task";
import { readMarks } from "./format/task-line";
import { readTitle, replaceTitle } from "./format/title";
import { appendTasks, rewriteTask, type TaskEdit, writeUids } from "./format/write-tasks";
import { assignUids } from "./identity/assign-uids";
import { RemovedTasks } from "./identity/removed-tasks";
import { newUid } from "./identity/uid";
import type * as operations from "./operations";
import { buildOutline, describeCycle, findCycles, type TaskNode } from "./outline";
import { DEFAULT_SLUG, planKey, type Task, type TaskBrief, TITLE_SLUG } from "./plan";
import { nameSome } from "./present";
import { briefOf, taskOf } from "./read-plan";
import { withSteps } from "./state";
import type { LoadedPlan } from "./store/load-plan";
import { bodyOf, saveBodies } from "./store/save-plan";

type Edit = ParsedInputOf<typeof operations.editTask>;

export async function setPlanTitle(
  context: PlanContext,
  room: Room,
  text: string,
  author: string,
): Promise<string> {
  const revise = (body = ""): string => replaceTitle(body, text);
  const memory = await reviseMemory(context, room, planKey(TITLE_SLUG), author, revise);
  return readTitle(memory?.content_text ?? "") ?? text;
}

export async function addTask(
  context: PlanContext,
  room: Room,
  input: ParsedInputOf<typeof operations.addTask>,
  author: string,
): Promise<TaskBrief> {
  return changePlan(context, room, async (plan) => {
    const slug = input.slug ?? DEFAULT_SLUG;
    const mint = await openMint(context, plan);
    const uid = mint();
    const { bodies, after } = pin(plan, input.after, input.text, author);
    const task = {
      uid,
      text: input.text,
      priority: input.priority,
      details: input.details,
      after: after && [...readMarks([input.text]).after, ...after],
      steps: input.steps?.map((text) => ({ text, uid: mint() })),
    };
    bodies.set(slug, appendTasks(bodies.get(slug) ?? bodyOf(plan, slug), [task]));
    if (after || readMarks([input.text]).after.length > 0)
      await refuseCycle(context, plan, bodies, uid);

    const saved = await saveBodies(context, plan, bodies, author);
    const added = requireTask(saved, { id: uid });
    const brief = input.claim
      ? await takeTask(context, saved, added, { ...input, handle: author })
      : await briefOf(context, saved, added, author);
    if (added.unknown.length === 0) return brief;
    const unknown = `It comes after ${nameSome(added.unknown)}, which names no task.`;
    return { ...brief, warning: [brief.warning, unknown].filter(Boolean).join(" ") };
  });
}

export async function editTask(
  context: PlanContext,
  room: Room,
  input: Edit,
  author: string,
): Promise<Task> {
  return changePlan(context, room, async (plan) => {
    const task = requireTask(plan, input, author);
    const { uid, slug, item } = task;
    if ((input.expect_details ?? item.details) !== item.details) {
      const detail = `The details of ${uid} have changed since they were read. Read them again.`;
      throw new HallError("conflict", detail, { code: "task_changed" });
    }

    const named =
      input.after || input.add_after ? [input.after ?? [], input.add_after ?? []] : undefined;
    const { bodies, after } = pin(plan, named?.flat(), input.text, author);
    const mint = await openMint(context, plan);
    const steps = input.steps
      ?.filter((text) => !task.steps.some((step) => step.item.text === text))
      .map((text) => ({ text, uid: mint() }));
    const edit = { ...keepMarks(task, input, after), uid, steps, details: input.details };
    bodies.set(slug, rewriteTask(bodies.get(slug) ?? bodyOf(plan, slug), item, edit));
    await refuseCycle(context, plan, bodies, uid);

    return taskOf(context, await saveBodies(context, plan, bodies, author), task);
  });
}

/** A new text keeps each of the old one's marks that neither it nor the call replaces. */
function keepMarks(
  { item }: TaskNode,
  input: Edit,
  named: readonly string[] | undefined,
): Omit<TaskEdit, "uid"> {
  const given = input.text ? readMarks([input.text]) : undefined;
  const owners = typeof input.owner === "string" ? [input.owner].filter(Boolean) : undefined;
  const earlier = given?.after.length ? given.after : item.after;
  const after = named && (input.after ? named : [...earlier, ...named]);
  // Marks on the lines below the title would be lost to the uid's comment.
  if (!given && item.textLines === item.titleLines) {
    return { after, priority: input.priority, owners };
  }

  const hasOwners = given ? given.owners.length > 0 : item.owners.length === 0;
  const text =
    input.text &&
    [
      !given?.label && item.label,
      input.text,
      !given?.decision && item.decision && `(decision ${item.decision})`,
    ]
      .filter(Boolean)
      .join(" ");
  return {
    text,
    after: after ?? earlier,
    isMilestone: given?.after.length ? given.isMilestone : item.isMilestone,
    priority: input.priority ?? (given && given.priority !== "normal" ? undefined : item.priority),
    owners: owners ?? (hasOwners ? undefined : item.owners),
  };
}

/** The uids of the tasks that `ids` name, and the files with those and the text's uids written in. */
function pin(
  plan: LoadedPlan,
  ids: readonly string[] | null | undefined,
  text: string | null | undefined,
  caller: string,
): { bodies: Map<string, string>; after?: string[] } {
  const tasks = ids?.map((id) => requireTask(plan, { id }, caller));
  const inText = readMarks([text ?? ""]).after.flatMap((uid) => plan.outline.byUid.get(uid) ?? []);
  const pinned = [...(tasks ?? []), ...inText];

  const bodies = new Map<string, string>();
  for (const slug of new Set(pinned.map((task) => task.slug))) {
    const own = pinned.filter((task) => task.slug === slug);
    bodies.set(slug, writeUids(bodyOf(plan, slug), own));
  }
  return { bodies, after: tasks?.map(({ uid }) => uid) };
}

/** Gives uids that no task in the room has, or has had. */
export async function openMint(context: PlanContext, plan: LoadedPlan): Promise<() => string> {
  const removed = await RemovedTasks.read(context.db.prisma, plan.room);
  const minted = new Set<string>();
  return () => {
    const uid = newUid(
      (each) => plan.outline.byUid.has(each) || removed.has(each) || minted.has(each),
    );
    minted.add(uid);
    return uid;
  };
}

/** A cycle that was typed into the file holds up no other change to its tasks. */
async function refuseCycle(
  context: PlanContext,
  { room, outline }: LoadedPlan,
  bodies: ReadonlyMap<string, string>,
  uid: string,
): Promise<void> {
  const untouched = outline.files.filter(({ slug }) => !bodies.has(slug));
  const changed = [...bodies].map(([slug, body]) => ({ slug, body }));
  const { files } = await assignUids(outline, [...untouched, ...changed], () =>
    RemovedTasks.read(context.db.prisma, room),
  );

  const cycleThrough = (task: TaskNode | undefined): TaskNode[] | undefined => {
    const own = task ? withSteps(task) : [];
    return findCycles(own, Infinity).find((cycle) => cycle.some((each) => own.includes(each)));
  };
  const cycle = cycleThrough(buildOutline(files).byUid.get(uid));
  if (!cycle || cycleThrough(outline.byUid.get(uid))) return;
  const detail = `That would make tasks wait on each other in a cycle: ${describeCycle(cycle)}. Nothing was changed.`;
  throw new HallError("conflict", detail, { code: "task_cycle" });
}
