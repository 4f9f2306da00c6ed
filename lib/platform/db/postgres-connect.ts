import pg from "pg";
import { StartError } from "@/lib/platform/errors/hall-error";
import { errorCode, errorMessage } from "@/lib/platform/errors/system-error";
import type { SqlSession } from "./database";

const CONNECT_TIMEOUT_MS = 10_000;
const INVALID_AUTHORIZATION = "28000";
const PROTOCOL_VIOLATION = "08P01";

/** Managed servers keep pgvector in a schema of its own. Every connection runs this first. */
export const FIND_PGVECTOR = `
  SELECT set_config('search_path', concat_ws(', ', nullif(current_setting('search_path'), ''), quote_ident(nspname)), false)
  FROM pg_extension JOIN pg_namespace ON pg_namespace.oid = extnamespace
  WHERE extname = 'vector' AND nspname <> ALL (current_schemas(false))`;

export async function connect(url: string): Promise<pg.Client> {
  const client = new pg.Client({
    connectionString: url,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
  });
  // A loss is reported through the next query. Unheard, it would end the process.
  client.on("error", () => {});
  await client.connect();
  return client;
}

/** Connects wherever psql would, and gives the address by which the driver does so again. */
export async function connectLikePsql(given: string): Promise<{ client: pg.Client; url: string }> {
  const [first, second] = addressesToTry(given);
  try {
    return { client: await connect(first), url: first };
  } catch (error) {
    if (second === undefined || !mayBeAboutTls(error)) throw error;
    const client = await connect(second).catch((later: unknown) => {
      throw lacksTls(later) ? error : later;
    });
    return { client, url: second };
  }
}

/** The driver takes every `sslmode` for `verify-full`, and has no mode that tries both ways. */
function addressesToTry(url: string): [string, string?] {
  const { searchParams } = new URL(url);
  // Of two parameters of one name, the driver takes the later.
  const plus = (more: string): string => `${url}${url.includes("?") ? "&" : "?"}${more}`;
  const asPsql = (mode: string): string => plus(`sslmode=${mode}&uselibpqcompat=true`);

  const authority = searchParams.get("sslrootcert");
  if (authority === "system") return [plus("sslrootcert=&sslmode=verify-full")];

  const mode = searchParams.get("sslmode") ?? process.env.PGSSLMODE;
  if (mode === "require" || (mode === "verify-ca" && authority)) return [asPsql(mode)];
  if (mode === "prefer") return [asPsql("require"), asPsql("disable")];
  if (mode === "allow") return [asPsql("disable"), asPsql("require")];
  return mode || searchParams.has("ssl") ? [url] : [url, asPsql("require")];
}

function mayBeAboutTls(error: unknown): boolean {
  const isRefusal = [INVALID_AUTHORIZATION, PROTOCOL_VIOLATION].includes(errorCode(error) ?? "");
  return isRefusal || /\b(SSL|TLS|sslmode)\b/.test(errorMessage(error));
}

function lacksTls(error: unknown): boolean {
  return errorMessage(error).includes("does not support SSL");
}

/**
 * Whether a pooler hands the server's sessions from one client to the next. Whichever it picks, the
 * newest or the oldest, two clients that take turns do not each keep one to themselves.
 */
export async function sharesSessions(one: pg.Client, url: string): Promise<boolean> {
  const sessionOfClient = async (client: pg.Client): Promise<unknown> =>
    (await client.query("SELECT pg_backend_pid() AS pid")).rows[0].pid;

  const other = await connect(url);
  try {
    const first = await sessionOfClient(one);
    for (const client of [one, other, one, other, one]) {
      if (((await sessionOfClient(client)) === first) !== (client === one)) return true;
    }
    return false;
  } finally {
    await other.end();
  }
}

/** Says how to get pgvector, where the first migration could not. */
export async function requirePgvector(sql: SqlSession): Promise<void> {
  await sql.exec("CREATE EXTENSION IF NOT EXISTS vector").catch((error: unknown) => {
    throw new StartError(
      `The PostgreSQL server lacks pgvector (${errorMessage(error)}). Install it there, and have an ` +
        "administrator run in this database: CREATE EXTENSION vector",
    );
  });
  const [hidden] = await sql.query<{ schema: string; role: string }>(
    `SELECT extnamespace::regnamespace::text AS schema, quote_ident(current_user) AS role
     FROM pg_extension WHERE extname = 'vector' AND to_regtype('vector') IS NULL`,
  );
  if (!hidden) return;
  throw new StartError(
    `pgvector is in the schema ${hidden.schema}, which this role may not use. Have an ` +
      `administrator run: GRANT USAGE ON SCHEMA ${hidden.schema} TO ${hidden.role}`,
  );
}

export function cannotBeUsed(error: unknown, source = "database.url"): StartError {
  if (error instanceof StartError) return error;
  const cause = errorMessage(error) || errorCode(error);
  return new StartError(`The PostgreSQL server in ${source} cannot be used: ${cause}`);
}

export function sessionOf(client: pg.ClientBase): SqlSession {
  return {
    exec: async (sql) => void (await client.query(sql)),
    query: async <Row>(sql: string, parameters?: unknown[]) =>
      (await client.query(sql, parameters)).rows as Row[],
  };
}
