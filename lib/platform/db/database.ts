import type { Prisma, PrismaClient } from "@/lib/platform/db/generated/client";

/** The client, or a transaction of it. */
export type Queries = Prisma.TransactionClient;

/** Plain SQL on one connection, for migrations. */
export interface SqlSession {
  exec(sql: string): Promise<void>;
  query<Row>(sql: string, parameters?: unknown[]): Promise<Row[]>;
}

/** What differs between the embedded database and a PostgreSQL server. */
export interface Database {
  readonly kind: "embedded" | "postgres";
  /** How the driver reaches a PostgreSQL server. */
  readonly url?: string;
  readonly prisma: PrismaClient;
  /**
   * One statement, outside any transaction, for the paths that agents take most: Prisma's own work
   * costs several times what a small query does. Cast a `bigint` result, which the drivers differ on.
   */
  query<Row>(sql: Prisma.Sql): Promise<Row[]>;
  /**
   * What `read` gave for this key, if none of `sources` has been written since. Callers share it, so
   * it must not be changed, nor depend on the time. On PostgreSQL, where other servers write too,
   * it is read every time. A source is a table, whose writes are seen, or `table:part`, whose
   * writers must call `invalidate`.
   */
  cached<T>(sources: readonly string[], key: string, read: () => Promise<T>): Promise<T>;
  /** To be called once a change to these parts of tables has committed. */
  invalidate(parts: readonly string[]): void;
  /**
   * Resolves once all that has committed would survive a power cut. The bus and `invoke` wait for
   * it, so other code needs it only before it does something outside that depends on a commit.
   */
  sync(): Promise<void>;
  /**
   * Runs `work` while nobody else, on any server, holds the lock of that name. It is not
   * re-entrant. Take it outside a transaction, never inside one. `signal` ends a wait for another
   * server.
   */
  withLock<T>(name: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T>;
  /** Calls `onSignal` after another server notifies the channel, or may have unheard. */
  listen(channel: string, onSignal: () => void): Promise<void>;
  /** Reclaims space and refreshes the planner's statistics, where they are due. */
  vacuum(): Promise<void>;
  close(): Promise<void>;
}

/** PGlite runs one transaction at a time, so under load one may wait long for its turn. */
export const TRANSACTION_OPTIONS = { maxWait: 120_000, timeout: 120_000 } as const;
