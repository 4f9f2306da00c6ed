import { loadWithSources } from "@/lib/platform/config/load-settings";
import type { Environment } from "@/lib/platform/config/paths";
import { postgresUrlOf } from "@/lib/platform/config/settings";
import { StartError } from "@/lib/platform/errors/hall-error";
import type { SqlSession } from "./database";
import type { Migration } from "./migrate";
import { cannotBeUsed, connectLikePsql, sessionOf, sharesSessions } from "./postgres-connect";

export interface ChosenDatabase {
  /** Undefined for the embedded database. */
  readonly url?: string;
  /** To read the settings from. It lacks a `DATABASE_URL` that proved to be another program's. */
  readonly env: Environment;
}

const POOLER =
  "it is a pooler in transaction mode, such as PgBouncer, and the Hall needs LISTEN and session " +
  'locks. Give the direct address (on Neon, the host without "-pooler"; on Supabase, port 5432), ' +
  "or set pool_mode = session.";

/** Finds the database that the settings mean, and refuses one that will not do. It writes nothing. */
export async function chooseDatabase(
  env: Environment,
  migrations: readonly Migration[],
): Promise<ChosenDatabase> {
  const { settings, sources } = loadWithSources(env);
  const given = postgresUrlOf(settings);
  if (!given) return { env };

  const source = sources["database.url"];
  const { url, foreignTables, isPooled } = await inspect(given, migrations).catch((error) => {
    throw cannotBeUsed(error, source);
  });

  if (source === "DATABASE_URL" && foreignTables.length > 0) {
    const withoutIt = { ...env, DATABASE_URL: undefined };
    const isOneStored = loadWithSources(withoutIt).settings.database.url !== undefined;
    if (isOneStored) return chooseDatabase(withoutIt, migrations);
    throw belongsToAnother(foreignTables);
  }
  if (isPooled) throw cannotBeUsed(POOLER, source);
  return { url, env };
}

async function inspect(
  given: string,
  migrations: readonly Migration[],
): Promise<{ url: string; foreignTables: string[]; isPooled: boolean }> {
  const { client, url } = await connectLikePsql(given);
  try {
    const foreignTables = await findForeignTables(sessionOf(client), migrations);
    return { url, foreignTables, isPooled: await sharesSessions(client, url) };
  } finally {
    await client.end();
  }
}

/** Tables and views in any schema, but for PostgreSQL's own and those that came with an extension. */
const TABLES = `
  SELECT c.oid::regclass::text AS name FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
  WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^(pg_|information_schema$)'
    AND NOT EXISTS (
      SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e'
    )
  ORDER BY 1`;

const HISTORY = "_prisma_migrations";

/** None where a Hall lives already. Only its history shows that: any app may have `messages`. */
async function findForeignTables(
  sql: SqlSession,
  migrations: readonly Migration[],
): Promise<string[]> {
  const tables = (await sql.query<{ name: string }>(TABLES)).map(({ name }) => name);
  if (!tables.includes(HISTORY)) return tables;

  const applied = await sql.query<{ name: string }>(
    `SELECT migration_name AS name FROM ${HISTORY}`,
  );
  if (applied.some(({ name }) => name === migrations[0]?.name)) return [];
  // An empty history is what a first start leaves when it fails.
  return applied.length > 0 ? tables : tables.filter((name) => name !== HISTORY);
}

function belongsToAnother(tables: readonly string[]): StartError {
  const some = `${tables.slice(0, 3).join(", ")}${tables.length > 3 ? ", …" : ""}`;
  return new StartError(
    `DATABASE_URL names a database with another program's tables (${some}) and none of the Hall's. ` +
      "It has not been touched. To use the Hall's own database, unset DATABASE_URL or run: " +
      "mycelium config set database.url embedded. To share that one, give its address as " +
      "MYCELIUM_DATABASE_URL or database.url.",
  );
}
