import { writeMemories } from "@/lib/modules/memory/contract";
import { postMessage } from "@/lib/modules/messages/contract";
import {
  awaitNegotiation,
  joinSession,
  replyToTick,
  spawnSession,
} from "@/lib/modules/sessions/contract";
import type { TestServer } from "../support/test-server";

const SEATS = ["planner", "builder", "reviewer"];

export const GENUINE = {
  planner: { confidence: 0.9 },
  builder: { confidence: 0.85 },
  reviewer: { confidence: 0.8 },
};

export const STEAMROLLED = {
  planner: { confidence: 0.9 },
  builder: { confidence: 0.3, deferred_to: "planner" },
  reviewer: { confidence: 0.3, deferred_to: "planner" },
};

export function say(server: TestServer, room: string, content: string, kind?: string) {
  const event = kind ? { message_type: "event" as const, metadata: { kind } } : {};
  return server.call(postMessage, { room, sender_handle: "reviewer", content, ...event });
}

export function remember(server: TestServer, room: string, key: string, value: string) {
  return server.call(writeMemories, { room, items: [{ key, value, created_by: "planner" }] });
}

export async function takeSeats(server: TestServer, room: string, handles = SEATS) {
  for (const agent_handle of handles) {
    await server.call(joinSession, { room, agent_handle, intent: `The view of ${agent_handle}` });
  }
}

/** Resolves to the session's short id, with its first round about to open. */
export async function openSession(server: TestServer, room: string, topic: string) {
  const issues = { queue: ["postgres", "redis"] };
  const { short_id } = await server.call(spawnSession, { room, topic, issues, expect: SEATS });
  await takeSeats(server, room);
  return short_id;
}

export async function accept(server: TestServer, room: string, replies: Record<string, object>) {
  for (const [handle, reply] of Object.entries(replies)) {
    await server.call(awaitNegotiation, { room, handle });
    await server.call(replyToTick, { room, handle, action: "accept", ...reply });
  }
}
