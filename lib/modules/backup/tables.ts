import type { SqlSession } from "@/lib/platform/db/database";
import type { Migration } from "@/lib/platform/db/migrate";
import type { Manifest } from "./manifest";

/**
 * The only tables that a backup leaves out, each with what fills it again. `memories` is an index
 * too, but it alone knows the version of a file that was edited by hand.
 */
export const LEFT_OUT: Readonly<Record<string, string>> = {
  postings: "rebuildIndex, before the restored Hall opens",
  passages: "the embedding queue",
  clones: "the next forecast",
  conflicts: "the next forecast; they may hold lines of code",
  landing_tickets: "the landers, within seconds",
  graph_sources: "the graph's own queue",
  heartbeat: "the next beat",
};

/** The Hall's tables that exist now. The schema may be shared with another program's. */
export async function findTables(
  sql: SqlSession,
  migrations: readonly Migration[],
): Promise<string[]> {
  const own = namesMadeBy(migrations, "TABLE");
  const tables = await sql.query<{ name: string }>(
    "SELECT tablename::text AS name FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1",
  );
  return tables.map(({ name }) => name).filter((name) => own.includes(name));
}

export function namesMadeBy(migrations: readonly Migration[], kind: "TABLE" | "TYPE"): string[] {
  const making = new RegExp(
    `(?:CREATE (?:UNLOGGED )?${kind}(?: IF NOT EXISTS)?|ALTER ${kind} \\S+ RENAME TO) "?(\\w+)`,
    "gi",
  );
  return migrations.flatMap(({ sql }) => [...sql.matchAll(making)].map(([, name = ""]) => name));
}

/** The last number that each sequence of these tables gave, which may be past every row's. */
export async function readSequences(
  sql: SqlSession,
  tables: readonly string[],
): Promise<Manifest["sequences"]> {
  const sequences = await sql.query<{ name: string; value: string; owner: string }>(
    `SELECT s.relname::text AS name, t.relname::text AS owner,
            coalesce(pg_sequence_last_value(s.oid), 0)::text AS value
     FROM pg_class s
     JOIN pg_depend d ON d.objid = s.oid AND d.classid = 'pg_class'::regclass
     JOIN pg_class t ON t.oid = d.refobjid AND d.refclassid = 'pg_class'::regclass
     WHERE s.relkind = 'S' AND pg_table_is_visible(t.oid) AND pg_has_role(t.relowner, 'USAGE')`,
  );
  return sequences
    .filter(({ owner, value }) => tables.includes(owner) && value !== "0")
    .map(({ name, value }) => ({ name, value }));
}

export function tableFile(name: string): string {
  return `tables/${name}.jsonl`;
}
