import { findAsks } from "@/lib/negotiation/find-asks";
import { implement } from "@/lib/operations/implement";
import { readPlan } from "@/lib/plan/read-plan";
import { requireRoom } from "@/lib/rooms/find-room";
import { composeBriefing } from "./compose-briefing";
import { gatherSections } from "./gather-sections";
import { awaitNews, getBriefing, listAsks } from "./operations";
import { waitForNews } from "./wait-for-news";

export const briefingHandlers = [
  implement(getBriefing, async (hall, { budget, ...input }, caller) => {
    const room = await requireRoom(hall, input.room);
    const handle = input.handle ?? caller.handle;
    const plan = await readPlan(hall, room);
    const sections = await gatherSections(hall, room, plan, { ...caller, handle, budget });
    return {
      room: room.name,
      handle: handle ?? null,
      generated_at: new Date().toISOString(),
      context: composeBriefing(plan.title ?? room.name, sections, budget),
    };
  }),

  implement(awaitNews, async (hall, { room, ...wait }, { handle, signal }) =>
    waitForNews(
      hall,
      await requireRoom(hall, room),
      { ...wait, handle: wait.handle ?? handle },
      signal,
    ),
  ),

  implement(listAsks, async (hall, input, { grant }) => ({
    asks: await findAsks(hall, { ...input, grant }),
  })),
];
