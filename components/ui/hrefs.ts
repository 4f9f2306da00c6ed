import { roomNameOf, shortIdOf } from "@/lib/modules/rooms/contract";

export function roomHref(room: string): string {
  return `/rooms/${encodeURIComponent(room)}`;
}

/** The room, with the checklist of `plan/tasks.md` open. */
export function checklistHref(room: string): string {
  return `${roomHref(room)}?plan=tasks`;
}

/** The Plan page, with all its files or only one. */
export function planHref(room: string, slug = ""): string {
  return `${roomHref(room)}/plan${slug && `?file=${encodeURIComponent(slug)}`}`;
}

/** The Plan page, with one task open. */
export function taskHref(room: string, uid: string, slug = ""): string {
  return `${planHref(room, slug)}${slug ? "&" : "?"}task=${encodeURIComponent(uid)}`;
}

export function memoryHref(room: string, key = ""): string {
  const path = key.split("/").map(encodeURIComponent).join("/");
  return `${roomHref(room)}/memory${path && `/${path}`}`;
}

export function historyHref(room: string, key: string, version?: number): string {
  return `${memoryHref(room, key)}?history${version === undefined ? "" : `=${version}`}`;
}

/** The room, with one message marked above its activity. */
export function messageHref(room: string, id: string): string {
  return `${roomHref(room)}?message=${encodeURIComponent(id)}`;
}

export function graphHref(room: string): string {
  return `${roomHref(room)}/graph`;
}

export function sessionHref(room: string, id: string): string {
  return `${roomHref(room)}/sessions/${encodeURIComponent(id)}`;
}

/** From a session's display name. */
export function channelHref(channel: string): string {
  return sessionHref(roomNameOf(channel), shortIdOf(channel));
}
