import type { MemoryContext } from "@/lib/modules/memory";
import { authorOf } from "@/lib/modules/memory/contract";
import { requireRoom } from "@/lib/modules/rooms";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { readPlanChanges } from "./changes";
import { claimNextTask, ClaimRenewer, claimTask, releaseTask } from "./claims";
import { addTask, setPlanTitle, toggleTask } from "./edit-plan";
import { followPlanFiles } from "./follow-claims";
import * as operations from "./operations";
import { readPlan } from "./read-plan";

const DEFAULT_SLUG = "tasks";

export interface PlanContext extends MemoryContext {
  readonly claimRenewer: ClaimRenewer;
}

export function openPlan(uses: MemoryContext): PlanContext {
  uses.memory.hooks.push(followPlanFiles);
  return { ...uses, claimRenewer: new ClaimRenewer(uses) };
}

export const planHandlers: Handlers<PlanContext> = [
  implement(operations.getPlan, async (context, { room }) =>
    readPlan(context, await requireRoom(context, room)),
  ),
  implement(operations.listPlanChanges, async (context, input) => {
    const { name } = await requireRoom(context, input.room);
    return { changes: await readPlanChanges(context, name) };
  }),
  implement(operations.setPlanTitle, async (context, input, caller) => {
    const room = await requireRoom(context, input.room);
    return { title: await setPlanTitle(context, room, input.text, authorOf(input, caller)) };
  }),
  implement(operations.addTask, async (context, input, caller) => {
    const task = { slug: input.slug ?? DEFAULT_SLUG, text: input.text };
    return addTask(context, await requireRoom(context, input.room), task, authorOf(input, caller));
  }),
  implement(operations.toggleTask, async (context, input, caller) =>
    toggleTask(context, await requireRoom(context, input.room), input, authorOf(input, caller)),
  ),
  implement(operations.claimTask, async (context, input) =>
    claimTask(context, await requireRoom(context, input.room), input),
  ),
  implement(operations.releaseTask, async (context, input) =>
    releaseTask(context, await requireRoom(context, input.room), input),
  ),
  implement(operations.claimNextTask, async (context, input) =>
    claimNextTask(context, await requireRoom(context, input.room), input),
  ),
];
