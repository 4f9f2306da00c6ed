import type { MemoryContext } from "@/lib/modules/memory";
import { authorOf } from "@/lib/modules/memory/contract";
import { requireRoom } from "@/lib/modules/rooms";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { blockTask, noteTask, unblockTask } from "./blocks";
import { ClaimRenewer, extendClaims } from "./claim-lifetime";
import { claimNextTask, claimTask, releaseTask } from "./claims";
import type { PlanContext } from "./context";
import { addTask, editTask, setPlanTitle } from "./edit-plan";
import { dropTask, setLanded, toggleTask } from "./finish-task";
import { importTasks } from "./import/import-tasks";
import { MilestoneKeeper } from "./milestones";
import { listReadyTasks } from "./next-task";
import { pinUids } from "./identity/pin-uids";
import * as operations from "./operations";
import { followSupersession } from "./outdated-tasks";
import { readPlan, showTask } from "./read-plan";
import { readPlanChanges } from "./store/changes";
import { followPlanFiles } from "./store/follow-files";

export function openPlan(uses: MemoryContext): PlanContext {
  const context: PlanContext = {
    ...uses,
    claimRenewer: new ClaimRenewer(uses),
    milestones: new MilestoneKeeper(() => context),
    remarks: new Map(),
  };
  uses.memory.hooks.push((room, changes) => followPlanFiles(context, room, changes));
  uses.downtime.hooks.push(extendClaims);
  uses.memory.onSuperseded.push((room, news) => followSupersession(context, room, news));
  uses.memory.beforeExport.push((room, author) => pinUids(context, room, author));
  return context;
}

export const planHandlers: Handlers<PlanContext> = [
  implement(operations.getPlan, async (context, { room }) =>
    readPlan(context, await requireRoom(context, room)),
  ),

  implement(operations.listReadyTasks, async (context, { room, handle, limit }) =>
    listReadyTasks(context, await requireRoom(context, room), {
      handle: handle ?? undefined,
      limit,
    }),
  ),

  implement(operations.listPlanChanges, async (context, input) => {
    const { name } = await requireRoom(context, input.room);
    return { changes: await readPlanChanges(context, name, input) };
  }),

  implement(operations.getTask, async (context, input, caller) =>
    showTask(context, await requireRoom(context, input.room), input, caller.handle),
  ),

  implement(operations.setPlanTitle, async (context, input, caller) => {
    const room = await requireRoom(context, input.room);
    return { title: await setPlanTitle(context, room, input.text, authorOf(input, caller)) };
  }),

  implement(operations.addTask, async (context, input, caller) =>
    addTask(context, await requireRoom(context, input.room), input, authorOf(input, caller)),
  ),

  implement(operations.importTasks, async (context, input, caller) =>
    importTasks(context, await requireRoom(context, input.room), input, authorOf(input, caller)),
  ),

  implement(operations.editTask, async (context, input, caller) =>
    editTask(context, await requireRoom(context, input.room), input, authorOf(input, caller)),
  ),

  implement(operations.toggleTask, async (context, input, caller) =>
    toggleTask(context, await requireRoom(context, input.room), input, authorOf(input, caller)),
  ),

  implement(operations.dropTask, async (context, input, caller) =>
    dropTask(context, await requireRoom(context, input.room), input, authorOf(input, caller)),
  ),

  implement(operations.claimTask, async (context, input) =>
    claimTask(context, await requireRoom(context, input.room), input),
  ),

  implement(operations.releaseTask, async (context, input, caller) =>
    releaseTask(context, await requireRoom(context, input.room), input, authorOf(input, caller)),
  ),

  implement(operations.claimNextTask, async (context, input) =>
    claimNextTask(context, await requireRoom(context, input.room), input),
  ),

  implement(operations.noteTask, async (context, input, caller) => {
    const request = { ...input, note: input.text, actor: authorOf(input, caller) };
    return noteTask(context, await requireRoom(context, input.room), request);
  }),

  implement(operations.blockTask, async (context, input, caller) => {
    const request = { ...input, actor: authorOf(input, caller) };
    return blockTask(context, await requireRoom(context, input.room), request);
  }),

  implement(operations.unblockTask, async (context, input, caller) => {
    const request = { ...input, actor: authorOf(input, caller) };
    return unblockTask(context, await requireRoom(context, input.room), request);
  }),

  implement(operations.setLanded, async (context, { room, commits, landed }) => ({
    changed: await setLanded(context, await requireRoom(context, room), commits, landed),
  })),
];
