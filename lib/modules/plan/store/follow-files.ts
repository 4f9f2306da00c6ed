import type { CommitPart, MemoryChange } from "@/lib/modules/memory";
import { BY_HAND } from "@/lib/modules/memory/contract";
import type { Room } from "@/lib/modules/rooms";
import type { Queries } from "@/lib/platform/db/database";
import { giveWay } from "@/lib/platform/turns";
import type { PlanContext, Remark } from "../context";
import { readInTurns } from "../format/checklist";
import { assignUids } from "../identity/assign-uids";
import { RemovedTasks } from "../identity/removed-tasks";
import { findDueMilestone } from "../milestones";
import { buildOutline, type TaskNode } from "../outline";
import { slugOfKey, TITLE_SLUG } from "../plan";
import { findNewlyReady, findResumed, holderOf, type PlanState, stateOf } from "../state";
import { announcePlan, type Change, recordNews } from "./changes";
import { saveEvidence } from "./evidence";
import { findKnownNames, type LoadedPlan, reloadPlan } from "./load-plan";
import { saveIndex } from "./plan-index";

/** The plan's part in a commit of memory: uids, claims, evidence and news follow the files. */
export async function followPlanFiles(
  context: PlanContext,
  room: Room,
  memoryChanges: readonly MemoryChange[],
): Promise<CommitPart | undefined> {
  const touched = memoryChanges.flatMap(({ key, source, author = BY_HAND }) => {
    const slug = slugOfKey(key);
    return slug ? { slug, note: source?.note, author } : [];
  });
  if (touched.length === 0) return undefined;
  const edits = touched.filter(({ slug }) => slug !== TITLE_SLUG);
  if (edits.length === 0) return { inTransaction: async (tx) => announcePlan(tx, room) };

  const written = edits.flatMap(({ slug, note }) => (note ? { slug, body: note.body } : []));
  // Reading a long file and matching its tasks each take a while.
  for (const { body } of written) await readInTurns(body);

  const before = await reloadPlan(context, room);
  const authors = new Map(edits.map(({ slug, author }) => [slug, author]));
  const { files, removed } = await assignUids(
    before.outline,
    [...before.outline.files.filter(({ slug }) => !authors.has(slug)), ...written],
    () => RemovedTasks.read(context.db.prisma, room),
  );
  await giveWay();

  const outline = buildOutline(files);
  await giveWay();

  const remark = context.remarks.get(room.id);
  const newBlocks = (remark?.blocks ?? []).map((block) => ({ ...block, roomId: room.id, key: "" }));
  const after = {
    ...before,
    outline,
    blocks: new Map([...before.blocks, ...newBlocks.map((block) => [block.uid, [block]] as const)]),
    knownNames: await findKnownNames(context, room, outline),
  };
  const changes = compareTasks(before, after, authors).map((change) =>
    change.task.uid === remark?.uid ? { ...change, note: remark.note } : change,
  );
  const ready = findNewlyReady(before, after, outline.tasks);

  await giveWay();

  return {
    async inTransaction(tx) {
      const hashes = new Map(edits.map(({ slug, note }) => [slug, note?.hash]));
      await saveIndex(tx.db, room, outline, hashes);
      await removed?.save(tx.db);
      await followClaims(tx.db, after);
      await followBoxes(tx.db, after, changes, remark);
      if (newBlocks.length > 0)
        await tx.db.taskBlock.createMany({ data: newBlocks, skipDuplicates: true });
      // A whole file that is written or edited would fill the journals with what nobody asks.
      const isOfOneTask = remark && !remark.isImport;
      const journal = changes.filter((change) => isOfOneTask || change.holder || isOfBox(change));
      await recordNews(tx, after, { changes, journal, ready, resumed: findResumed(before, after) });
    },
    afterCommit() {
      const reopened = changes.flatMap(({ kind, task }) => (kind === "unticked" ? task.uid : []));
      if (findDueMilestone(after, new Set(reopened))) context.milestones.settleSoon(room, reopened);
    },
  };
}

const KIND_BY_BOX = { open: "unticked", done: "ticked", dropped: "dropped" } as const;

function isOfBox({ kind }: Change): boolean {
  return kind === "ticked" || kind === "unticked" || kind === "dropped";
}

/** A task that only moved is no news, nor is one that comes or goes closed. */
function compareTasks(
  before: PlanState,
  after: PlanState,
  authors: ReadonlyMap<string, string>,
): Change[] {
  const changes: Change[] = [];
  const note = (task: TaskNode, kind: Change["kind"], was?: string): void => {
    const holder = holderOf(before, before.outline.byUid.get(task.uid) ?? task);
    changes.push({ kind, task, was, holder, actor: authors.get(task.slug) ?? BY_HAND });
  };

  for (const task of before.outline.tasks) {
    if (task.item.box === "open" && !after.outline.byUid.has(task.uid)) note(task, "removed");
  }
  for (const task of after.outline.tasks) {
    const { box, text, details } = task.item;
    const old = before.outline.byUid.get(task.uid)?.item;
    if (old && old.box !== box) note(task, KIND_BY_BOX[box]);
    else if (box !== "open") continue;
    else if (!old) note(task, "added");
    else if (old.text !== text) note(task, "reworded", old.text);
    else if (old.details !== details) note(task, "edited");
    else if (after.claims.has(task.uid) && stateOf(after, task) === "dropped")
      note(task, "dropped");
  }
  return changes;
}

/**
 * Moves claims with their tasks and ends those whose tasks are closed. A claim whose task is gone
 * waits out its time unrenewed, in case the task comes back.
 */
async function followClaims(db: Queries, plan: LoadedPlan): Promise<void> {
  for (const claim of plan.claimRows) {
    const task = plan.outline.byUid.get(claim.uid ?? "");
    const where = { id: claim.id };
    if (!task) {
      if (claim.line === null) continue;
      await db.claim.updateMany({ where, data: { line: null, isPaused: false } });
    } else if (["done", "dropped"].includes(stateOf(plan, task))) {
      await db.claim.deleteMany({ where });
    } else {
      const data = { slug: task.slug, line: task.item.line, text: task.item.ownText };
      const isSame =
        data.slug === claim.slug && data.line === claim.line && data.text === claim.text;
      if (!isSame) await db.claim.updateMany({ where, data });
    }
  }
}

/** A tick leaves evidence, any other change of a box clears it, and each ends the task's blocks. */
async function followBoxes(
  db: Queries,
  { room, blocks }: PlanState,
  changes: readonly Change[],
  remark: Remark | undefined,
): Promise<void> {
  const boxed = changes.filter(isOfBox);
  const done_at = new Date().toISOString();
  await saveEvidence(
    db,
    room,
    boxed.map(({ kind, task: { uid }, actor }) =>
      kind === "ticked"
        ? { ...(remark?.uid === uid && remark), uid, done_by: actor, done_at }
        : { uid },
    ),
  );

  const unblocked = boxed.map(({ task }) => task.uid).filter((uid) => blocks.has(uid));
  if (unblocked.length > 0) {
    await db.taskBlock.deleteMany({ where: { roomId: room.id, uid: { in: unblocked } } });
  }
}
