import type { Door } from "@/lib/operations/caller";
import type { Ask } from "./operations";

/** What a session wants and how to give it, in the terms of the door that the agent came by. */
export function describeAsk({ room, topic, kind, round }: Ask, door: Door): string {
  const session = `A session in ${room}${topic ? ` on “${topic}”` : ""}`;
  const wishes = {
    join: "for you to join",
    offer: "for your offers",
    talk: "for you to say one useful line, or pass",
    commit: "for you to choose a plan",
    reply: `for your answer in round ${round}`,
  };
  return `${session} is waiting ${wishes[kind]}. ${howTo(kind, room, door)}`;
}

export function howTo(kind: Ask["kind"], room: string, door: Door): string {
  const isJoin = kind === "join";
  const tool = isJoin ? "the session tool with action join" : "the await_turn tool";
  const command = `mycelium session ${isJoin ? 'join -m "your position"' : "await"} -r ${room}`;
  switch (door) {
    case "mcp":
    case "webmcp":
    case "a2a":
      return `Call ${tool}.`;
    case "cli":
      return `Run: ${command}`;
    case "hook":
      return `Call ${tool}, or run: ${command}`;
    default:
      return isJoin
        ? `POST /api/rooms/${room}/sessions to join.`
        : `GET /api/rooms/${room}/negotiation/await for the tick.`;
  }
}
