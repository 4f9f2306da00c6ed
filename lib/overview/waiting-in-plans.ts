import { createHash } from "node:crypto";
import { asAnnounced } from "@/lib/plan/announce-plan";
import { withoutDecision } from "@/lib/plan/decision-mark";
import { mentions } from "@/lib/plan/mentions";
import { readPlanChanges } from "@/lib/plan/read-changes";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import type { WaitingItem } from "./overview";
import { readPlanIfAble } from "./read-room-cards";

/** The open tasks that name the person, unless another has claimed them. */
export async function waitingInPlans(
  hall: Hall,
  rooms: readonly Room[],
  handle: string,
): Promise<WaitingItem[]> {
  const items = new Map<string, WaitingItem>();
  for (const room of rooms) {
    const own = ((await readPlanIfAble(hall, room))?.tasks ?? []).filter(
      ({ done, claimed_by, text }) =>
        !done && (claimed_by ?? handle) === handle && mentions(text, handle),
    );
    const changes = own.length > 0 ? await readPlanChanges(hall, room.name) : [];
    for (const { slug, text } of own) {
      const announced = asAnnounced(text);
      const latest = changes.find(({ tasks }) => tasks.some((task) => task.text === announced));
      // A task's own id changes when lines move.
      const id = `${room.id}:task:${createHash("sha256").update(text).digest("hex").slice(0, 12)}`;
      items.set(id, {
        id,
        kind: "task",
        room: room.name,
        text: withoutDecision(announced),
        handles: [handle],
        slug,
        since: latest?.at ?? room.createdAt.toISOString(),
      });
    }
  }
  return [...items.values()];
}
