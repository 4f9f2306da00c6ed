import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";

export function announceChange(hall: Hall, { name }: Room): Promise<void> {
  return hall.bus.publish({ room: name, item: { type: "graph_changed", room_name: name } });
}
