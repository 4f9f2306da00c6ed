import { readPlan } from "@/lib/modules/plan";
import type { PresenceContext } from "@/lib/modules/presence";
import { requireRoom } from "@/lib/modules/rooms";
import { findAsks, type SessionsContext } from "@/lib/modules/sessions";
import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { composeBriefing } from "./compose-briefing";
import { gatherSections } from "./gather-sections";
import { awaitNews, getBriefing, listAsks } from "./operations";
import { waitForNews } from "./wait-for-news";

export type InboxContext = PresenceContext & SessionsContext;

export const inboxHandlers: Handlers<InboxContext> = [
  implement(getBriefing, async (context, { budget, ...input }, caller) => {
    const room = await requireRoom(context, input.room);
    const handle = input.handle ?? caller.handle;
    const plan = await readPlan(context, room);
    const sections = await gatherSections(context, room, plan, { ...caller, handle, budget });
    return {
      room: room.name,
      handle: handle ?? null,
      generated_at: new Date().toISOString(),
      context: composeBriefing(plan.title ?? room.name, sections, budget),
    };
  }),

  implement(awaitNews, async (context, { room, ...wait }, { handle, signal }) =>
    waitForNews(
      context,
      await requireRoom(context, room),
      { ...wait, handle: wait.handle ?? handle },
      signal,
    ),
  ),

  implement(listAsks, async (context, input, { grant }) => ({
    asks: await findAsks(context, { ...input, grant }),
  })),
];
