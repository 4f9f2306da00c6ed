import type { Database } from "@/lib/db/database";
import { Prisma } from "@/lib/db/generated/client";
import { isUnexpired } from "@/lib/messages/expiry";
import { postedTypeSchema } from "@/lib/messages/message";
import type { Citation } from "../graph";

/** Raise it when the rules change, and every source is read again. */
export const RULES_VERSION = "1";
/** A room's chat has no end, so the graph follows only the latest of it. */
const MESSAGE_WINDOW = 2000;

export interface Backlog {
  readonly unread: Citation[];
  readonly gone: Citation[];
}

/** Compares the graph's rows with the room. Nothing else records what is owed, so nothing is lost. */
export async function findBacklog(db: Database, roomId: string): Promise<Backlog> {
  const rows = await db.query<Citation & { isGone: boolean }>(Prisma.sql`
    SELECT type, ref, present.hash IS NULL AS "isGone"
    FROM (${presentSources(roomId)}) AS present
    FULL JOIN (SELECT type, ref, hash FROM graph_sources WHERE room_id = ${roomId}::uuid) AS known
      USING (type, ref)
    WHERE present.hash IS DISTINCT FROM known.hash`);
  const pick = (isGone: boolean): Citation[] =>
    rows.filter((row) => row.isGone === isGone).map(({ type, ref }) => ({ type, ref }));
  return { unread: pick(false), gone: pick(true) };
}

export function refsOf(sources: readonly Citation[], type: Citation["type"]): string[] {
  return sources.filter((source) => source.type === type).map(({ ref }) => ref);
}

export function among(roomId: string, sources: readonly Citation[]): Prisma.GraphSourceWhereInput {
  const types = ["memory", "message"] as const;
  return { roomId, OR: types.map((type) => ({ type, ref: { in: refsOf(sources, type) } })) };
}

function presentSources(roomId: string): Prisma.Sql {
  return Prisma.sql`
    SELECT 'memory'::text AS type, key AS ref, ${RULES_VERSION}::text || hash AS hash
    FROM memories WHERE room_id = ${roomId}::uuid
    UNION ALL (
      SELECT 'message', id::text, ${RULES_VERSION}::text FROM messages
      WHERE room_id = ${roomId}::uuid AND session_id IS NULL
        AND type = ANY(${postedTypeSchema.options}::text[])
        AND ${isUnexpired()}
      ORDER BY seq DESC LIMIT ${MESSAGE_WINDOW}
    )`;
}
