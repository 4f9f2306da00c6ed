import { authorOf } from "@/lib/memory/author";
import { type Handler, implement } from "@/lib/operations/implement";
import { requireRoom } from "@/lib/rooms/find-room";
import { tickTask, writeTask, writeTitle } from "./edit-plan";
import {
  addTask,
  claimNextTask,
  claimTask,
  getPlan,
  listPlanChanges,
  releaseTask,
  setPlanTitle,
  toggleTask,
} from "./operations";
import { readPlanChanges } from "./read-changes";
import { readPlan } from "./read-plan";
import { giveUpTask, takeNextTask, takeTask } from "./take-task";

const DEFAULT_SLUG = "tasks";

export const planHandlers: readonly Handler[] = [
  implement(getPlan, async (hall, { room }) => readPlan(hall, await requireRoom(hall, room))),
  implement(listPlanChanges, async (hall, input) => {
    const { name } = await requireRoom(hall, input.room);
    return { changes: await readPlanChanges(hall, name) };
  }),
  implement(setPlanTitle, async (hall, input, caller) => {
    const room = await requireRoom(hall, input.room);
    return { title: await writeTitle(hall, room, input.text, authorOf(input, caller)) };
  }),
  implement(addTask, async (hall, input, caller) => {
    const task = { slug: input.slug ?? DEFAULT_SLUG, text: input.text };
    return writeTask(hall, await requireRoom(hall, input.room), task, authorOf(input, caller));
  }),
  implement(toggleTask, async (hall, input, caller) =>
    tickTask(hall, await requireRoom(hall, input.room), input, authorOf(input, caller)),
  ),
  implement(claimTask, async (hall, input) =>
    takeTask(hall, await requireRoom(hall, input.room), input),
  ),
  implement(releaseTask, async (hall, input) =>
    giveUpTask(hall, await requireRoom(hall, input.room), input),
  ),
  implement(claimNextTask, async (hall, input) =>
    takeNextTask(hall, await requireRoom(hall, input.room), input),
  ),
];
