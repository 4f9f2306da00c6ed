import type { RoomView } from "@/lib/modules/rooms/contract";

/** The description is the mark, so that an agent that lists the rooms is told as well. */
export const DEMO_DESCRIPTION =
  "Demo: a scripted team plans a release. Nothing here is real, and the room is safe to delete.";

export function isDemoRoom(room: Pick<RoomView, "description">): boolean {
  return room.description === DEMO_DESCRIPTION;
}
