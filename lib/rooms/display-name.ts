// A session's display name starts with its room's name, which cannot hold a colon.
const DISPLAY_NAME = /^([^:]+):session:(.+)$/;

export function toDisplayName(room: string, shortId: string): string {
  return `${room}:session:${shortId}`;
}

/** Undefined for anything else, such as a room's name or a session's id. */
export function readDisplayName(name: string): { room: string; shortId: string } | undefined {
  const [, room, shortId] = DISPLAY_NAME.exec(name) ?? [];
  return room && shortId ? { room, shortId } : undefined;
}

/** Of a room's name or a display name. */
export function roomNameOf(channel: string): string {
  return readDisplayName(channel)?.room ?? channel;
}

/** Of a short id or a display name. */
export function shortIdOf(reference: string): string {
  return readDisplayName(reference)?.shortId ?? reference;
}
