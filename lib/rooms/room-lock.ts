import type { Database } from "@/lib/db/database";

interface Locker {
  readonly db: Pick<Database, "withLock">;
}

/** Held by whatever changes a room's files or their index. */
export function withRoomFiles<T>(
  hall: Locker,
  room: { readonly name: string },
  work: () => Promise<T>,
): Promise<T> {
  return hall.db.withLock(`files:${room.name}`, work);
}

/** Held while a room comes into being or goes. Take it after `withRoomFiles`, never before. */
export function withRoomList<T>(hall: Locker, work: () => Promise<T>): Promise<T> {
  return hall.db.withLock("rooms", work);
}
