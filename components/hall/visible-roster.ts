import {
  type Collision,
  collisionsOf,
  type Conflict,
  type Presence,
  type Roster,
} from "@/lib/modules/presence/contract";

export interface VisibleRoster {
  readonly presences: Presence[];
  readonly collisions: Collision[];
  readonly conflicts: Conflict[];
  /** The time on the server's clock, so that a wrong clock here gives no wrong age. */
  readonly now: number;
}

/** The roster that was read at `readAt`, as it stands at `localNow`: without what has lapsed since. */
export function visibleRoster(roster: Roster, readAt: number, localNow: number): VisibleRoster {
  const now = (roster.now_ms ?? readAt) + Math.max(0, localNow - readAt);
  const hasLapsed = (time: number): boolean => now - time >= (roster.ttl_ms ?? Infinity);

  const gone = roster.presences.filter((each) => hasLapsed(each.last_seen_ms));
  const presences = roster.presences
    .filter((each) => !gone.includes(each))
    .map((each) => {
      const { observed_at_ms, declared_intent } = each.mutation;
      const isQuiet = observed_at_ms != null && hasLapsed(observed_at_ms);
      return isQuiet ? { ...each, mutation: { declared_intent } } : each;
    });

  const isPresent = (id: string): boolean => !gone.some(({ agent_id }) => agent_id === id);
  const collisions = collisionsOf({ ...roster, presences })
    .map((collision) => ({ ...collision, agent_ids: collision.agent_ids.filter(isPresent) }))
    .filter(({ agent_ids }) => agent_ids.length > 1)
    // Where git has spoken, there is a conflict to show or nothing to fear.
    .filter(({ merge }) => merge !== "clean" && merge !== "conflict");
  return { presences, collisions, conflicts: roster.conflicts ?? [], now };
}
