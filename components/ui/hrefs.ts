export function roomHref(room: string): string {
  return `/rooms/${encodeURIComponent(room)}`;
}

export function memoryHref(room: string, key = ""): string {
  const path = key.split("/").map(encodeURIComponent).join("/");
  return `${roomHref(room)}/memory${path && `/${path}`}`;
}

export function sessionHref(room: string, id: string): string {
  return `${roomHref(room)}/sessions/${encodeURIComponent(id)}`;
}
