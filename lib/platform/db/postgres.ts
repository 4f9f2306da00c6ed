import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { PrismaClient } from "@/lib/platform/db/generated/client";

import { databaseUnavailable } from "@/lib/platform/errors/to-hall-error";
import type { Logger } from "@/lib/platform/log/logger";
import { type Database, TRANSACTION_OPTIONS } from "./database";
import { migrate, type Migration, readHistory } from "./migrate";
import { cannotBeUsed, requirePgvector, sessionOf } from "./postgres-connect";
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
    throw cannotBeUsed(error);
  }

  const prisma = new PrismaClient({
    adapter: new PrismaPg(queryPool),
    transactionOptions: TRANSACTION_OPTIONS,
  });

  return {
    kind: "postgres",
    url,
    prisma,
    query: async ({ text, values }) => (await queryPool.query(text, values)).rows,
    cached: (_sources, _key, read) => read(),
    invalidate: () => {},
    // A server flushes a commit before it reports it.
    sync: async () => {},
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
    const sql = sessionOf(client);
    if ((await readHistory(sql, migrations)).length === 0) await requirePgvector(sql);
    await migrate(sql, migrations);
  } finally {
    // The lock ends with its connection.
    client.release(true);
  }
}
