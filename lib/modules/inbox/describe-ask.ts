import type { Ask } from "@/lib/modules/sessions/contract";
import type { Door } from "@/lib/platform/operations/caller";
import { clip } from "@/lib/platform/text/one-line";

/** Leaves a notice room for what to do. */
const CHANGE_CHARACTERS = 160;

/** What a session wants and how to give it, in the terms of the door that the agent came by. */
export function describeAsk(ask: Ask, door: Door): string {
  return `${describeWish(ask)} ${howTo(ask.kind, ask.room, door)}`;
}

export function describeWish({ room, topic, change, kind, round }: Ask): string {
  const session = change
    ? `${clip(change, CHANGE_CHARACTERS)} The Table in ${room}`
    : `A session in ${room}${topic ? ` on “${topic}”` : ""}`;
  const wishes = {
    join: "for you to join",
    offer: "for your offers",
    talk: "for you to say one useful line, or pass",
    commit: "for you to choose a plan",
    reply: `for your answer in round ${round}`,
  };
  return `${session} is waiting ${wishes[kind]}.`;
}

interface Step {
  readonly tool: string;
  readonly command: string;
  /** `room` is the room's own route. */
  readonly route: (room: string) => string;
}

const STEPS: Readonly<Record<Ask["kind"], Step>> = {
  join: {
    tool: "the session tool with action join and wait",
    command: 'session join --wait -m "your position"',
    route: (room) => `POST ${room}/sessions {agent_handle} to join`,
  },
  offer: {
    tool: "the table tool with action offer (show lists the needs), then with ready; ready alone offers nothing more",
    command: "table <offer NEED --minutes N --ready|ready>",
    route: (room) =>
      `GET ${room}/table for the needs, POST any offers to its /offers, then POST to its /ready`,
  },
  talk: {
    tool: "the say tool (read_talk has the thread)",
    command: "table <say TEXT|pass>",
    route: (room) => `POST ${room}/table/say or ${room}/table/pass`,
  },
  commit: {
    tool: "the table tool with action commit (show lists the plans)",
    command: "table commit PLAN",
    route: (room) => `GET ${room}/table for the plans, then POST to its /commit`,
  },
  reply: {
    tool: "the await_turn tool",
    command: "session await",
    route: (room) => `GET ${room}/negotiation/await for the tick`,
  },
};

/** The words after `mycelium` that answer an ask. */
export function commandFor(kind: Ask["kind"]): string {
  return STEPS[kind].command;
}

export function howTo(kind: Ask["kind"], room: string, door: Door): string {
  const { tool, command: words, route } = STEPS[kind];
  const command = `mycelium ${words} -r ${room}`;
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
      return `${route(`/api/rooms/${room}`)}.`;
  }
}
