import { type Grant, reachesRoom } from "@/lib/auth/grant";
import type { Hall } from "@/lib/runtime/hall";
import type { Trail } from "./sighting";

/** A token that is kept to some rooms sees itself, and the agents who last called in one of them. */
export async function trailsInView(
  hall: Hall,
  now: Date,
  grant: Grant | undefined,
): Promise<Trail[]> {
  return (await hall.presence.trails(now)).flatMap((trail) => {
    if (reachesRoom(grant, trail.room)) return trail;
    return trail.agentId === grant?.handle ? { ...trail, room: null } : [];
  });
}
