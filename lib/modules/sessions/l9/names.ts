const EPISODE = /^urn:ioc:mycelium:episode:([^:]+)(?::([^:]+))?$/;
const TICK_ID = /^[^:]+:r(\d+):tick:/;

export function episodeUrn(room: string, shortId: string): string {
  return `urn:ioc:mycelium:episode:${room}:${shortId}`;
}

export function readEpisodeUrn(urn: string): { room: string; shortId?: string } | undefined {
  const [, room, shortId] = EPISODE.exec(urn) ?? [];
  return room === undefined ? undefined : { room, shortId };
}

/** Ids follow from the session's state, so envelopes are never stored and no parent can be lost. */
export function exchangeId(
  shortId: string,
  round: number,
  type: "tick" | "reply",
  handle: string,
): string {
  return `${shortId}:r${round}:${type}:${handle}`;
}

export function roundOfTick(id: string): number | undefined {
  const round = TICK_ID.exec(id)?.[1];
  return round === undefined ? undefined : Number(round);
}
