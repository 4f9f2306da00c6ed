import { randomUUID } from "node:crypto";
import { findConcepts } from "@/lib/graph/find-concepts";
import { MEDIATOR_HANDLE } from "@/lib/messages/message";
import { parseInput } from "@/lib/operations/parse-input";
import { requireRoom } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { searchMemories } from "@/lib/search/operations";
import { searchRoom } from "@/lib/search/search-room";
import { type Envelope, type PostedEnvelope, senderOf } from "../schemas/envelope";
import { envelope } from "./envelopes";

/** Answers a `knowledge` envelope from the graph and the memory of its room. */
export async function answerQuery(
  hall: Hall,
  roomName: string,
  posted: PostedEnvelope,
): Promise<Envelope> {
  const { header, payload } = posted;
  const { room: name, ...request } = parseInput(searchMemories.input, {
    room: roomName,
    query: payload.data.intent ?? payload.data.query ?? header.context?.topic,
    limit: payload.data.limit,
  });
  const room = await requireRoom(hall, name);
  const graph = await findConcepts(hall, room, { intent: request.query, limit: request.limit });
  const found = await searchRoom(hall, room, request);
  const results = found.results.map(({ memory, snippet, score }) => ({
    key: memory.key,
    snippet,
    score,
  }));

  const asker = senderOf(posted);
  return envelope(header.message.episode, header.context?.topic ?? request.query, {
    kind: "knowledge",
    subkind: "result",
    id: randomUUID(),
    parents: header.message.id ? [header.message.id] : [],
    from: MEDIATOR_HANDLE,
    to: asker === undefined ? [] : [asker],
    payload: { type: "results", data: { ...graph, results } },
  });
}
