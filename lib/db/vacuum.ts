import { setImmediate } from "node:timers/promises";
import type { SqlSession } from "./database";

/**
 * Autovacuum's own rule: a table is due once a fixed number and a share of its rows have changed.
 * A kill loses those counts, so one that has doubled in size is due as well.
 */
const DUE_TABLES = `
  SELECT relid::regclass::text AS name
  FROM pg_stat_user_tables JOIN pg_class ON pg_class.oid = relid
  WHERE greatest(n_dead_tup, n_mod_since_analyze) > 500 + 0.2 * greatest(reltuples, 0)
     OR pg_relation_size(relid) / 8192 > 20 + 2 * relpages`;

/**
 * PGlite has no background workers, so without this its files only grow, and its planner takes
 * every table for a small one.
 */
export async function vacuumDueTables(sql: SqlSession): Promise<void> {
  await sql.query("SELECT pg_stat_force_next_flush()");
  for (const { name } of await sql.query<{ name: string }>(DUE_TABLES)) {
    await sql.exec(`VACUUM (ANALYZE) ${name}`);
    await setImmediate();
  }
}
