import type { Hall } from "@/lib/runtime/hall";

/** Held by whatever changes a room's files or their index. */
export function withRoomFiles<T>(
  hall: Hall,
  room: { readonly name: string },
  work: () => Promise<T>,
): Promise<T> {
  return hall.db.withLock(`files:${room.name}`, work);
}

/** Held while a room comes into being or goes. Take it after `withRoomFiles`, never before. */
export function withRoomList<T>(hall: Hall, work: () => Promise<T>): Promise<T> {
  return hall.db.withLock("rooms", work);
}
