import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { PrismaClient } from "@/lib/platform/db/generated/client";
import { StartError } from "@/lib/platform/errors/hall-error";
import { errorCode, errorMessage } from "@/lib/platform/errors/system-error";
import { databaseUnavailable } from "@/lib/platform/errors/to-hall-error";
import type { Logger } from "@/lib/platform/log/logger";
import { type Database, type SqlSession, TRANSACTION_OPTIONS } from "./database";
import { migrate, type Migration } from "./migrate";
import { PostgresLink } from "./postgres-link";
import { PostgresLocks } from "./postgres-locks";

const QUERY_CONNECTIONS = 10;
const WAITING_CONNECTIONS = 16;

export async function openPostgres(
  url: string,
  migrations: readonly Migration[],
  logger: Logger,
): Promise<Database> {
  const link = new PostgresLink(url, logger);
  // A lock that was waited for keeps its connection while its work queries, so the two must not
  // compete for a pool.
  const waitingPool = new pg.Pool(link.poolConfig(WAITING_CONNECTIONS));
  const locks = new PostgresLocks(link, waitingPool);
  const queryPool = new pg.Pool(link.poolConfig(QUERY_CONNECTIONS));
  const pools = [queryPool, waitingPool];
  // The pool drops an idle connection that fails, and the link reports an outage.
  for (const pool of pools) pool.on("error", () => {});
  refuseWhen(queryPool, () => locks.hasCallerLostOne());
  const disconnect = (): Promise<void> =>
    link.close(() => Promise.all(pools.map((pool) => pool.end())));

  try {
    await link.connect();
    await migrateInTurn(queryPool, migrations);
  } catch (error) {
    await disconnect();
    throw error instanceof StartError ? error : cannotBeUsed(error);
  }

  const prisma = new PrismaClient({
    adapter: new PrismaPg(queryPool),
    transactionOptions: TRANSACTION_OPTIONS,
  });

  return {
    kind: "postgres",
    prisma,
    query: async ({ text, values }) => (await queryPool.query(text, values)).rows,
    cached: (_sources, _key, read) => read(),
    invalidate: () => {},
    withLock: (name, work, signal) => locks.hold(name, work, signal),
    listen: (channel, onSignal) => link.listen(channel, onSignal),
    // The server has its own autovacuum.
    vacuum: async () => {},
    close: async () => {
      await prisma.$disconnect();
      await disconnect();
    },
  };
}

/**
 * Work whose lock ended with a connection must not go on over a new one: by then another server
 * may hold that lock.
 */
function refuseWhen(pool: pg.Pool, isRefused: () => boolean): void {
  for (const method of ["connect", "query"] as const) {
    const original = pool[method].bind(pool) as (...args: unknown[]) => unknown;
    Object.assign(pool, {
      [method]: (...args: unknown[]) =>
        isRefused() ? Promise.reject(databaseUnavailable()) : original(...args),
    });
  }
}

/** Servers that start together take turns, and the later ones find nothing left to do. */
async function migrateInTurn(pool: pg.Pool, migrations: readonly Migration[]): Promise<void> {
  const client = await pool.connect();
  try {
    await client.query("SELECT pg_advisory_lock(hashtextextended('migrations', 0))");
    await migrate(sessionOf(client), migrations);
  } finally {
    // The lock ends with its connection.
    client.release(true);
  }
}

export function cannotBeUsed(error: unknown): StartError {
  const cause = errorMessage(error) || errorCode(error);
  return new StartError(`The PostgreSQL server in DATABASE_URL cannot be used: ${cause}`);
}

export function sessionOf(client: pg.ClientBase): SqlSession {
  return {
    exec: async (sql) => void (await client.query(sql)),
    query: async <Row>(sql: string, parameters?: unknown[]) =>
      (await client.query(sql, parameters)).rows as Row[],
  };
}
