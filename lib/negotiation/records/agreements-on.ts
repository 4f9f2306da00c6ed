import { listFolder } from "@/lib/memory/list-folder";
import type { Room } from "@/lib/rooms/find-room";
import { decisionKey, DECISIONS_FOLDER } from "./keys";

/** Their short ids. They are known by their decision files, which come along when a room is cloned. */
export function agreementsOn(room: Room, topic: string): string[] {
  const prefix = decisionKey(topic, "");
  const keys = [...listFolder(room.dir, DECISIONS_FOLDER).files.keys()];
  return keys.filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
}
