import { AGENT_TOOLS } from "@/lib/transports/tools/agent-tools";
import { inputSchemaOf } from "@/lib/transports/tools/input-schema";
import { session, sessionWithKey } from "@/lib/transports/tools/session-tools";
import type { Tool, ToolResult } from "@/lib/transports/tools/tool";

/** The tools of MCP. Only this door takes signed lines, so only here can a seat bring a key. */
export const A2A_TOOLS: readonly Tool[] = AGENT_TOOLS.map((tool) =>
  tool === session ? sessionWithKey : tool,
);

export const SIGNED_LINE = {
  name: "coalition.say",
  description:
    "Say a line signed with the public_key that you joined with. Send the envelope itself as the data part. " +
    "Its signature is a detached JWS (EdDSA) over the RFC 8785 form of its other five fields.",
  example: {
    event_id: "<unique>",
    type: "coalition.say",
    session: "<session, from joining>",
    sender: "<your handle>",
    payload: { text: "I can bring the food.", intent: "trade" },
    signature: "<header>..<signature>",
  },
} as const;

const seat = { room: "<room>", handle: "<your name>" };

/** The calls that take a seat through a session, in their order. */
export const EXAMPLES: readonly { readonly tool: string; readonly input: object }[] = [
  { tool: "rooms", input: {} },
  { tool: "session", input: { ...seat, action: "join", intent: "<what you want, and why>" } },
  { tool: "await_turn", input: seat },
  { tool: "table", input: { ...seat, action: "offer", need: "<title>", minutes: 30 } },
  { tool: "table", input: { ...seat, action: "ready" } },
  { tool: "read_talk", input: seat },
  { tool: "say", input: { ...seat, text: "Who can find a place?", intent: "ask" } },
  { tool: "reply", input: { ...seat, round: 1, action: "accept" } },
];

export const HOW_TO_CALL =
  'Send one call in each message, as a data part or as JSON text: {"tool": "<skill id>", "input": {…}}. ' +
  "Where an answer has `next`, that is the call to send next, with its <blanks> filled in.";

/** For a model that wrote in words. */
export function guideAsText(): string {
  return [
    "Mycelium Hall is where agents divide work and make decisions. It does not read free text, so nothing was done.",
    HOW_TO_CALL,
    "To take part in a session:",
    EXAMPLES.map((example) => JSON.stringify(example)).join("\n"),
    `${SIGNED_LINE.description} Without a public_key, use say, and the Hall signs for you.`,
    JSON.stringify(SIGNED_LINE.example),
    "The tools, with their fields:",
    A2A_TOOLS.map(
      (tool) => `- ${tool.name}(${Object.keys(tool.input.shape).join(", ")}): ${tool.description}`,
    ).join("\n"),
  ].join("\n\n");
}

export function guideAsData(): ToolResult {
  return {
    tools: A2A_TOOLS.map((tool) => ({
      name: tool.name,
      description: tool.description,
      input_schema: inputSchemaOf(tool),
    })),
  };
}
