import pg from "pg";
import type { SqlSession } from "@/lib/db/database";

/** The id of a restore that has committed, and whose index is yet to be rebuilt. */
export async function readRestoreMark(sql: SqlSession): Promise<string | undefined> {
  const [row] = await sql.query<{ id: string | null }>(
    "SELECT obj_description(to_regclass('_prisma_migrations'), 'pg_class') AS id",
  );
  return row?.id ?? undefined;
}

/** A comment and not a row, because it has to work in every version of the schema. */
export function writeRestoreMark(sql: SqlSession, id: string | undefined): Promise<void> {
  const comment = id === undefined ? "NULL" : pg.escapeLiteral(id);
  return sql.exec(`COMMENT ON TABLE _prisma_migrations IS ${comment}`);
}
