import type { getBriefing } from "@/lib/modules/inbox/contract";
import { errorCode, errorMessage } from "@/lib/platform/errors/system-error";
import { type Caller, callHall } from "./call-hall";

/** A conversation starts once, and can wait longer than an edit. */
const PATIENCE_MS = 4000;

/** What a conversation starts with: its name, and what `catchup` would say. */
export async function brief(caller: Caller, room: string | undefined): Promise<string> {
  const { handle } = caller.identity;
  const greeting = `In Mycelium Hall you are ${handle}.`;
  if (!room) return greeting;
  try {
    const { output } = await callHall<typeof getBriefing>(caller, {
      method: "GET",
      path: "/api/rooms/{room}/agent-context",
      input: { room, handle },
      patienceMs: PATIENCE_MS,
    });
    return `${greeting} This is your briefing, so you need not catch up yet.\n\n${output.context}`;
  } catch (error) {
    const isDown = errorCode(error) === "ECONNREFUSED";
    const cause = isDown
      ? "It is not running; your user starts it with: mycelium up"
      : errorMessage(error);
    return `${greeting} It gave no briefing. ${cause}`;
  }
}
