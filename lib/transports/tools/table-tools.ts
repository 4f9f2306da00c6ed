import * as z from "zod";
import {
  changeNeed,
  commitToPlan,
  getTable,
  getTalk,
  markReady,
  offerOnNeed,
  ownOffers,
  passTurn,
  sayLine,
  type TableView,
  type TalkView,
} from "@/lib/modules/sessions/contract";
import { needed, offsetField, whoAndWhere } from "./fields";
import { askToSpeak, nextCall } from "./take-turn";
import { defineTool, type ToolResult } from "./tool";

const LINES_PER_PAGE = 40;

const line = sayLine.input.shape;
const offer = offerOnNeed.input.shape;

export const readTalk = defineTool({
  name: "read_talk",
  description: "Read a session's thread, and whether the seats are talking now.",
  input: z.object({ ...whoAndWhere, offset: offsetField }),
  effect: "reads",
  async run(context, { offset = 0 }) {
    const [room, handle] = [await context.room(), context.knownHandle];
    const talk = await context.call(getTalk, { room });
    const isAwaited = handle !== undefined && talk.waiting_for.includes(handle);
    return { ...pageOf(talk, offset), ...(isAwaited && askToSpeak({ room, handle })) };
  },
});

/** From the newest line back, so that the first page is the one that matters now. */
function pageOf({ thread, ...talk }: TalkView, offset: number): ToolResult {
  const end = Math.max(0, thread.length - offset);
  const start = Math.max(0, end - LINES_PER_PAGE);
  return {
    ...talk,
    thread: thread.slice(start, end),
    ...(start > 0 && { next_offset: offset + LINES_PER_PAGE }),
  };
}

export const say = defineTool({
  name: "say",
  description: "Say one line (up to 280 characters) to your session, or pass. It binds nobody.",
  input: z.object({
    ...whoAndWhere,
    text: line.text.optional().describe(""),
    intent: line.intent.optional(),
    to: line.to.describe("A seat; else everyone"),
    re: line.re.describe("Id of the line answered"),
    pass: z.boolean().optional(),
  }),
  effect: "writes",
  async run(context, { text, intent, to, re, pass }) {
    const seat = { room: await context.room(), handle: context.handle() };
    const next = nextCall("await_turn", seat);
    if (pass && text === undefined) {
      await context.call(passTurn, seat);
      return { passed: true, ...next };
    }
    const words = { text: needed(text, "text", "say"), intent: needed(intent, "intent", "say") };
    return { ...(await context.call(sayLine, { ...seat, ...words, to, re })), ...next };
  },
});

export const table = defineTool({
  name: "table",
  description:
    "In a session with needs: show offers and plans; offer on a need, then say ready; commit to a plan; change gives up a need later.",
  input: z.object({
    ...whoAndWhere,
    action: z.enum(["show", "offer", "withdraw", "ready", "commit", "change"]),
    need: offer.need.optional().describe(""),
    minutes: offer.minutes.describe(""),
    effort: offer.effort.describe(""),
    plan: commitToPlan.input.shape.plan.optional().describe(""),
    reason: changeNeed.input.shape.reason.describe("change: why"),
  }),
  effect: "overwrites",
  async run(context, { action, need, minutes, effort, plan, reason }) {
    const room = await context.room();
    if (action === "show") return brief(await context.call(getTable, { room }));

    const seat = { room, handle: context.handle() };
    const thenAwait = (view: TableView): ToolResult => ({
      ...brief(view),
      ...nextCall("await_turn", seat),
    });
    switch (action) {
      case "offer":
      case "withdraw": {
        const fields = { need: needed(need, "need", action), minutes, effort };
        const view = await context.call(offerOnNeed, {
          ...seat,
          ...fields,
          withdraw: action === "withdraw",
        });
        if (view.stage === "talk") return thenAwait(view);
        const own = ownOffers(view, seat.handle);
        return {
          stage: view.stage,
          offers: own,
          ...nextCall("table", { ...seat, action: "offer | ready" }),
        };
      }
      case "ready":
        return thenAwait(await context.call(markReady, { ...seat, stage: "offers" }));
      case "commit":
        return thenAwait(
          await context.call(commitToPlan, {
            ...seat,
            plan: needed(plan, "plan", action),
          }),
        );
      case "change":
        return thenAwait(
          await context.call(changeNeed, {
            ...seat,
            need: needed(need, "need", action),
            reason,
          }),
        );
    }
  },
});

function brief(view: TableView): ToolResult {
  const { session, stage, waiting_for, needs, offers, shared_slots, plans, choices } = view;
  const change = view.change?.summary;
  return { session, stage, change, waiting_for, needs, offers, shared_slots, plans, choices };
}
