import type { Database } from "@/lib/platform/db/database";
import { Prisma } from "@/lib/platform/db/generated/client";
import { byScore, type Ranked } from "./fuse";
import { inScope, type Scope } from "./rank";

/** A note that must not stand above another. */
interface Subordinate {
  readonly serial: number;
  readonly isSuperseded: boolean;
  /** Its successor, or the decisions that it is a record of. */
  readonly principals: number[];
}

const SUPERSEDED_WEIGHT = 0.85;
const RECORD_WEIGHT = 0.7;
const MAX_CHAIN = 20;
const A_HAIR = 1e-6;

/**
 * Puts superseded notes below their successors, and the Hall's own records below the decisions that
 * they record. A successor answers what its predecessor did, so it comes in even if it shares no word.
 */
export async function applyStanding(
  db: Database,
  scope: Scope,
  ranked: readonly Ranked[],
): Promise<readonly Ranked[]> {
  const results = new Map(ranked.map((result) => [result.serial, result]));
  const subordinates: Subordinate[] = [];
  for (let fresh = [...results.keys()], depth = 0; fresh.length > 0 && depth < MAX_CHAIN; depth++) {
    const found = await findSubordinates(db, scope, fresh);
    subordinates.push(...found);
    const successors = found.flatMap((one) => (one.isSuperseded ? one.principals : []));
    fresh = [...new Set(successors)].filter((serial) => !results.has(serial));
    for (const serial of fresh) {
      results.set(serial, { serial, score: -1, similarity: null, isWeak: true });
    }
  }

  for (const { serial, isSuperseded } of subordinates) {
    const own = results.get(serial);
    const weight = isSuperseded ? SUPERSEDED_WEIGHT : RECORD_WEIGHT;
    if (own && own.score > 0) results.set(serial, { ...own, score: own.score * weight });
  }

  const principalsOf = new Map(subordinates.map((one) => [one.serial, one.principals]));
  const lift = (serial: number, depth: number): void => {
    const below = results.get(serial);
    for (const principal of depth < MAX_CHAIN ? (principalsOf.get(serial) ?? []) : []) {
      const above = results.get(principal);
      if (!below || !above || above.score > below.score) continue;
      const isWeak = above.isWeak && below.isWeak;
      results.set(principal, { ...above, score: below.score + A_HAIR, isWeak });
      lift(principal, depth + 1);
    }
  };
  for (const serial of principalsOf.keys()) lift(serial, 0);
  return [...results.values()].sort(byScore);
}

/** A decision's key is `decisions/TOPIC-ID`, its episode's ends in the id, and its prior's in the topic. */
function findSubordinates(db: Database, scope: Scope, serials: number[]): Promise<Subordinate[]> {
  const inRoom = Prisma.sql`room_id = ${scope.roomId}::uuid AND ${inScope(scope)}`;
  return db.query<Subordinate>(Prisma.sql`
    SELECT serial, superseded_by IS NOT NULL AS "isSuperseded",
      CASE WHEN superseded_by IS NOT NULL
        THEN ARRAY(SELECT serial FROM memories WHERE key = own.superseded_by AND ${inRoom})
        ELSE ARRAY(
          SELECT serial FROM memories WHERE folder = 'decisions' AND ${inRoom} AND (
            'log/episodes/' || right(key, 8) = left(own.key, 21)
            OR 'l9/rule_update/' || left(substr(key, 11), -9) = own.key
          )
        )
      END AS principals
    FROM memories AS own
    WHERE serial = ANY (${serials}::int[])
      AND (superseded_by IS NOT NULL OR folder IN ('log/episodes', 'l9/rule_update'))`);
}
