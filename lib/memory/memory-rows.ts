import type { Database } from "@/lib/db/database";
import { type Memory, Prisma } from "@/lib/db/generated/client";

const COLUMNS = Prisma.raw(`
  id, serial, room_id AS "roomId", key, folder, file, stamp, hash, title, body,
  is_object AS "isObject", tags, warning, version, created_by AS "createdBy",
  updated_by AS "updatedBy", created_at AS "createdAt", updated_at AS "updatedAt",
  term_count AS "termCount", is_embedded AS "isEmbedded"`);

/** `clauses` is all that follows `WHERE`. */
export function selectMemories(db: Database, clauses: Prisma.Sql): Promise<Memory[]> {
  return db.query<Memory>(Prisma.sql`SELECT ${COLUMNS} FROM memories WHERE ${clauses}`);
}
