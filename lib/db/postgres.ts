import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { StartError } from "@/lib/errors/start-error";
import { errorCode, errorMessage } from "@/lib/errors/system-error";
import type { Logger } from "@/lib/runtime/logger";
import { type Database, type SqlSession, TRANSACTION_OPTIONS } from "./database";
import { PrismaClient } from "./generated/client";
import { migrate, type Migration } from "./migrate";
import { NamedMutex } from "./named-mutex";
import { PostgresListener } from "./postgres-listener";

const QUERY_CONNECTIONS = 10;
const LOCK_CONNECTIONS = 32;

export async function openPostgres(
  url: string,
  migrations: readonly Migration[],
  logger: Logger,
): Promise<Database> {
  const queryPool = openPool(url, QUERY_CONNECTIONS, logger);
  // A lock keeps its connection while its work queries, so the two must not compete for a pool.
  const lockPool = openPool(url, LOCK_CONNECTIONS, logger);
  const endPools = (): Promise<unknown> => Promise.all([queryPool.end(), lockPool.end()]);

  try {
    await holdLock(lockPool, "migrations", (client) => migrate(sessionOf(client), migrations));
  } catch (error) {
    await endPools();
    if (error instanceof StartError) throw error;
    const cause = errorMessage(error) || errorCode(error);
    throw new StartError(`The PostgreSQL server in DATABASE_URL cannot be used: ${cause}`);
  }

  const prisma = new PrismaClient({
    adapter: new PrismaPg(queryPool),
    transactionOptions: TRANSACTION_OPTIONS,
  });
  const mutex = new NamedMutex();
  const listeners: PostgresListener[] = [];

  return {
    kind: "postgres",
    prisma,
    withLock: (name, work) => mutex.run(name, () => holdLock(lockPool, name, () => work())),
    listen: async (channel, onSignal) => {
      const listener = new PostgresListener(url, channel, onSignal);
      listeners.push(listener);
      await listener.connect();
    },
    // The server has its own autovacuum.
    vacuum: async () => {},
    close: async () => {
      await Promise.all(listeners.map((listener) => listener.close()));
      await prisma.$disconnect();
      await endPools();
    },
  };
}

function openPool(url: string, max: number, logger: Logger): pg.Pool {
  const pool = new pg.Pool({ connectionString: url, max, connectionTimeoutMillis: 30_000 });
  pool.on("error", (error) => logger.warn(`A PostgreSQL connection was lost: ${error.message}`));
  // A connection in use reports its loss through its next query; unheard, it would end the process.
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}

async function holdLock<T>(
  pool: pg.Pool,
  name: string,
  work: (client: pg.PoolClient) => Promise<T>,
): Promise<T> {
  const client = await pool.connect();
  try {
    await client.query("SELECT pg_advisory_lock(hashtextextended($1, 0))", [name]);
    return await work(client);
  } finally {
    // Dropping a connection that could not unlock frees its lock too.
    await client.query("SELECT pg_advisory_unlock_all()").then(
      () => client.release(),
      () => client.release(true),
    );
  }
}

function sessionOf(client: pg.PoolClient): SqlSession {
  return {
    exec: async (sql) => void (await client.query(sql)),
    query: async <Row>(sql: string, parameters?: unknown[]) =>
      (await client.query(sql, parameters)).rows as Row[],
  };
}
