import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import {
  AMENDED,
  type Ask,
  awaitNegotiation,
  type AwaitResult,
  describeQuality,
  getNegotiation,
  OUTCOME_STANDS,
} from "@/lib/modules/sessions/contract";
import type { SeatNotes, ToolContext, ToolResult } from "./tool";

/** Clients give up on a tool after 30 s or so, and a reply may already have taken some. */
export const LONGEST_WAIT_S = 24;

/** A call for the model to make next, whole, so that it need not remember any of it. */
export function nextCall(tool: string, input: Record<string, unknown>): ToolResult {
  return { next: { tool, input } };
}

export function askToSpeak({ room, handle }: Record<string, unknown>): ToolResult {
  return {
    advice:
      "The seats are talking, and wait for you. Call say with one useful line (text and intent), or as in next to pass. Then call await_turn. A line whose source is rules or model is a hosted agent's, not its person's.",
    ...nextCall("say", { room, handle, pass: true }),
  };
}

function askToOffer({ room, handle }: Record<string, unknown>): ToolResult {
  const offer = { need: "<title>", minutes: "<number>", effort: "low | medium | high" };
  return {
    advice:
      "Offer on each need that you could take; offers bind nobody. Then call table with action ready, even if you offered nothing.",
    ...nextCall("table", { room, handle, action: "offer", ...offer }),
  };
}

/** With the call that answers it. `await_turn` gives the needs, the plans or the tick. */
export function presentAsk({ room, ...ask }: Ask, handle: string | undefined): ToolResult {
  const seat = { room, handle };
  if (ask.kind === "talk") return { ...ask, ...askToSpeak(seat) };
  if (ask.kind !== "join") return { ...ask, ...nextCall("await_turn", seat) };
  const intent = "<what you want, and why>";
  return { ...ask, ...nextCall("session", { ...seat, action: "join", intent, wait: true }) };
}

/** What the door remembers of the agent's seat in the room's current session. */
export async function recallSeat(context: ToolContext): Promise<SeatNotes> {
  const { seats } = context.client;
  if (!seats) return {};
  const { session } = await context.call(getNegotiation, { room: await context.room() });
  return session === null ? {} : seats.read(session, context.handle());
}

/** Waits for the seat's tick or outcome, and remembers which tick the agent has now seen. */
export async function takeTurn(
  context: ToolContext,
  { timeoutS, seatKey }: { timeoutS: number; seatKey?: string },
): Promise<ToolResult> {
  const [room, handle] = [await context.room(), context.handle()];
  const key = seatKey ?? (await recallSeat(context)).key;
  const result = await context.call(awaitNegotiation, { room, handle, timeout_s: timeoutS }, key);
  if (result.type === "tick") {
    await context.client.seats?.update(result.session, handle, { round: result.round });
  }
  return presentTurn(result, { room, handle, seat_key: seatKey });
}

function presentTurn(result: AwaitResult, seat: Record<string, unknown>): ToolResult {
  switch (result.type) {
    case "tick": {
      const { session_id, participant_id, action, issues, ...tick } = result;
      const reply = {
        ...seat,
        round: tick.round,
        action: tick.allowed_actions.join(" | "),
        plan: tick.plans?.map((plan) => plan.id).join(" | "),
        wait: true,
      };
      return {
        ...tick,
        detail: tick.prior_round_outcome === "amended" ? AMENDED : undefined,
        advice: tick.plans
          ? "Accept one plan by its id. It is settled when every seat has chosen the same, so you may be asked to switch."
          : `Judge the offer by your own goals; you need not concede. Give your reasoning, and your confidence that this offer is right. ${MEDIATOR_HANDLE} is the mediator, and next_proposer_id is who may counter now.`,
        ...nextCall("reply", reply),
      };
    }
    case "talk": {
      const { stops, revised, issues, fixed_agenda, agenda_source, open, ...talk } = result;
      return { ...talk, ...askToSpeak(seat) };
    }
    case "consensus": {
      const { l9, session_id, cfn_persisted, ...outcome } = result;
      const { room, handle } = seat;
      return {
        ...outcome,
        quality: outcome.metrics && describeQuality(outcome.metrics),
        advice: `${OUTCOME_STANDS} To wait for new work, call open_asks with wait.`,
        ...(!outcome.broken && nextCall("plan", { room, handle, action: "list" })),
      };
    }
    case "waiting":
      if (result.to_offer) return { ...result, ...askToOffer(seat) };
      return result.seated
        ? { ...result, detail: "Nothing yet.", ...nextCall("await_turn", seat) }
        : {
            ...result,
            detail: "You have no seat in a live session. Join one with the session tool.",
          };
  }
}
