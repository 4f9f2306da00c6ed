import { HallError } from "@/lib/errors/hall-error";
import type { Caller } from "@/lib/operations/caller";
import { type Channel, requireChannel } from "@/lib/rooms/channel";
import { toDisplayName } from "@/lib/rooms/display-name";
import type { Hall } from "@/lib/runtime/hall";
import { castReply, readReply } from "../cast-reply";
import { type Envelope, type PostedEnvelope, senderOf } from "../schemas/envelope";
import { answerQuery } from "./answer-query";
import { readEpisodeUrn, roundOfTick } from "./names";

/** Answers with the envelope that was recorded, or with one that holds a query's results. */
export async function routeEnvelope(
  hall: Hall,
  posted: PostedEnvelope,
  caller: Caller,
): Promise<Envelope> {
  const episode = readEpisodeUrn(posted.header.message.episode);
  if (posted.header.kind === "knowledge" && episode) return answerQuery(hall, episode.room, posted);
  if (episode?.shortId === undefined) {
    throw invalid("header.message.episode must be urn:ioc:mycelium:episode:{room}:{short_id}.");
  }
  const channel = await requireChannel(hall, toDisplayName(episode.room, episode.shortId));
  return castExchange(hall, channel, posted, caller);
}

async function castExchange(
  hall: Hall,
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
  return (await castReply(hall, channel, cast, caller)).l9;
}

function invalid(detail: string): HallError {
  return new HallError("invalid", detail, { code: "invalid_envelope" });
}
