import { randomUUID } from "node:crypto";
import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { findConcepts } from "@/lib/modules/graph";
import { describeSuccessor } from "@/lib/modules/memory/contract";
import { type Channel, requireChannel, requireRoom } from "@/lib/modules/rooms";
import { toDisplayName } from "@/lib/modules/rooms/contract";
import { searchRoom } from "@/lib/modules/search";
import { searchMemories } from "@/lib/modules/search/contract";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import { parseInput } from "@/lib/platform/operations/parse-input";
import { castReply, readReply } from "../cast-reply";
import { type Envelope, type PostedEnvelope, senderOf } from "../schemas/envelope";
import type { SessionsContext } from "../service";
import { envelope } from "./envelopes";
import { readEpisodeUrn, roundOfTick } from "./names";

/** Answers with the envelope that was recorded, or with one that holds a query's results. */
export async function routeEnvelope(
  context: SessionsContext,
  posted: PostedEnvelope,
  caller: Caller,
): Promise<Envelope> {
  const episode = readEpisodeUrn(posted.header.message.episode);
  if (posted.header.kind === "knowledge" && episode)
    return answerQuery(context, episode.room, posted);
  if (episode?.shortId === undefined) {
    throw invalid("header.message.episode must be urn:ioc:mycelium:episode:{room}:{short_id}.");
  }
  const channel = await requireChannel(context, toDisplayName(episode.room, episode.shortId));
  return castExchange(context, channel, posted, caller);
}

async function castExchange(
  context: SessionsContext,
  channel: Channel,
  posted: PostedEnvelope,
  caller: Caller,
): Promise<Envelope> {
  const handle = senderOf(posted);
  if (handle === undefined) {
    throw invalid('header.participants.actors must name your seat, as {id, role: "sender"}.');
  }
  const reply = readReply(posted.payload.data);
  if (!reply) throw invalid("payload.data must be a reply, with an action or an offer.");

  const cited = posted.header.message.parents?.map(roundOfTick).findLast(Boolean);
  const cast = { handle, reply: { ...reply, round: reply.round ?? cited } };
  return (await castReply(context, channel, cast, caller)).l9;
}

function invalid(detail: string): HallError {
  return new HallError("invalid", detail, { code: "invalid_envelope" });
}

/** Answers a `knowledge` envelope from the graph and the memory of its room. */
async function answerQuery(
  context: SessionsContext,
  roomName: string,
  posted: PostedEnvelope,
): Promise<Envelope> {
  const { header, payload } = posted;
  const { room: name, ...request } = parseInput(searchMemories.input, {
    room: roomName,
    query: payload.data.intent ?? payload.data.query ?? header.context?.topic,
    limit: payload.data.limit,
  });
  const room = await requireRoom(context, name);
  const graph = await findConcepts(context, room, { intent: request.query, limit: request.limit });
  const found = await searchRoom(context, room, request);
  const results = found.results.map(({ memory, snippet, score }) => ({
    key: memory.key,
    snippet,
    score,
    status: describeSuccessor(memory),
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
