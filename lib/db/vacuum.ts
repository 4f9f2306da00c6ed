import { setImmediate } from "node:timers/promises";
import type { SqlSession } from "./database";

/** Autovacuum's own rule: a table is due once a fixed number and a share of its rows have changed. */
const DUE_TABLES = `
  SELECT relid::regclass::text AS name FROM pg_stat_user_tables
  WHERE n_dead_tup > 500 + 0.2 * n_live_tup OR n_mod_since_analyze > 500 + 0.2 * n_live_tup`;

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
