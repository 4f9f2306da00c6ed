import { foldTag, parseNote } from "@/lib/modules/memory";
import { isUnexpired } from "@/lib/modules/messages";
import { postedTypeSchema } from "@/lib/modules/messages/contract";
import type { Database, Queries } from "@/lib/platform/db/database";
import { Prisma } from "@/lib/platform/db/generated/client";
import { asJson } from "@/lib/platform/db/steps";
import type { Citation } from "../graph";
import type { Declared } from "../rules/read-citations";
import type { Material } from "../rules/read-facts";

/** Raise it when the rules change, and every source is read again. */
const RULES_VERSION = "2";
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
    FROM memories WHERE room_id = ${roomId}::uuid AND header IS NOT NULL
    UNION ALL (
      SELECT 'message', id::text, ${RULES_VERSION}::text FROM messages
      WHERE room_id = ${roomId}::uuid AND session_id IS NULL
        AND type = ANY(${postedTypeSchema.options}::text[])
        AND ${isUnexpired()}
      ORDER BY seq DESC LIMIT ${MESSAGE_WINDOW}
    )`;
}

/** The sources that still exist, each with the hash under which its facts are to be stored. */
export async function readMaterial(
  db: Queries,
  roomId: string,
  sources: readonly Citation[],
): Promise<(Material & { hash: string })[]> {
  const memories = await db.memory.findMany({
    where: { roomId, key: { in: refsOf(sources, "memory") } },
    select: {
      key: true,
      hash: true,
      title: true,
      tags: true,
      tagFilters: true,
      header: true,
      body: true,
    },
  });
  const messages = await db.message.findMany({
    where: { roomId, id: { in: refsOf(sources, "message") } },
    select: { id: true, content: true, sender: true, recipient: true, metadata: true },
  });
  return [
    ...memories.map(({ key, body, hash, title, tags, tagFilters, header }) => ({
      title,
      tags: [...tags, ...tagFilters.filter((tag) => !tags.map(foldTag).includes(tag))],
      declared: declaredIn(header ?? ""),
      type: "memory" as const,
      ref: key,
      text: body,
      hash: RULES_VERSION + hash,
    })),
    ...messages.map(({ id, content, ...rest }) => ({
      ...rest,
      type: "message" as const,
      ref: id,
      text: content,
      hash: RULES_VERSION,
    })),
  ];
}

function declaredIn(header: string): Declared {
  const { aliases, description, replacedBy, replaces } = parseNote(`${header}body`);
  return { aliases, description, replacedBy, replaces };
}

export interface SourceRow extends Citation {
  readonly hash: string;
  readonly facts: string;
  readonly text_hash: string | null;
}

/** Needs no lock: a row that a slower server writes late has an old hash, and is read again. */
export async function saveSources(
  db: Queries,
  roomId: string,
  rows: readonly SourceRow[],
): Promise<void> {
  await db.$executeRaw`
    INSERT INTO graph_sources (room_id, type, ref, hash, facts, text_hash)
    SELECT room.id, source.*
    FROM (SELECT id FROM rooms WHERE id = ${roomId}::uuid FOR KEY SHARE) AS room,
         json_to_recordset(${asJson(rows)})
           AS source(type text, ref text, hash text, facts text, text_hash text)
    ORDER BY type, ref
    ON CONFLICT (room_id, type, ref) DO UPDATE
      SET hash = excluded.hash, facts = excluded.facts, text_hash = excluded.text_hash`;
}
