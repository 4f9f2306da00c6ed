import { AsyncLocalStorage } from "node:async_hooks";
import type pg from "pg";
import { HallError } from "@/lib/platform/errors/hall-error";
import { errorCode, errorMessage } from "@/lib/platform/errors/system-error";
import { NamedMutex } from "./named-mutex";
import type { PostgresLink } from "./postgres-link";

const KEY = "hashtextextended($1, 0)";
const LONGEST_WAIT_S = 60;
const LOCK_NOT_AVAILABLE = "55P03";

interface Lock {
  isLost(): boolean;
  release(): void;
}

/**
 * Advisory locks. One that is free is taken on the standing connection, so any number can be held,
 * and nested, at no cost in connections. Only waiting for another server takes one of its own.
 */
export class PostgresLocks {
  /** A connection may take its own lock twice, so callers in this process queue here first. */
  private readonly mutex = new NamedMutex();
  private readonly held = new Set<Lock>();
  private readonly callersLocks = new AsyncLocalStorage<readonly Lock[]>();

  constructor(
    private readonly link: PostgresLink,
    private readonly waitingPool: pg.Pool,
  ) {}

  hold<T>(name: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const outer = this.locksOfCaller();
    return this.mutex.run(name, async () => {
      const lock = (await this.takeIfFree(name)) ?? (await this.waitFor(name, signal));
      this.held.add(lock);
      try {
        return await this.callersLocks.run([...outer, lock], work);
      } finally {
        this.held.delete(lock);
        lock.release();
      }
    });
  }

  /** Whether the calling code runs under a lock that ended with its connection. */
  hasCallerLostOne(): boolean {
    return this.locksOfCaller().some((lock) => lock.isLost());
  }

  /** A timer that was set under a lock inherits it, and may outlive it. */
  private locksOfCaller(): Lock[] {
    return this.callersLocks.getStore()?.filter((lock) => this.held.has(lock)) ?? [];
  }

  private async takeIfFree(name: string): Promise<Lock | undefined> {
    const { link } = this;
    const client = link.requireClient();
    const { rows } = await client.query(`SELECT pg_try_advisory_lock(${KEY}) AS taken`, [name]);
    if (!rows[0].taken) return undefined;
    return {
      isLost: () => !link.isCurrent(client),
      release: () =>
        void client
          .query(`SELECT pg_advisory_unlock(${KEY})`, [name])
          .catch((error) => link.lose(client, errorMessage(error))),
    };
  }

  private async waitFor(name: string, signal?: AbortSignal): Promise<Lock> {
    const client = await this.waitingPool.connect();
    let isLost = false;
    const onError = (): void => void (isLost = true);
    const giveUp = (): void => void client.connection.stream.destroy();
    const giveBack = (isBroken: boolean): void => client.off("error", onError).release(isBroken);

    client.on("error", onError);
    signal?.addEventListener("abort", giveUp);
    try {
      signal?.throwIfAborted();
      await client.query(`SET lock_timeout = '${LONGEST_WAIT_S}s'`);
      await client.query(`SELECT pg_advisory_lock(${KEY})`, [name]);
    } catch (error) {
      giveBack(true);
      throw signal?.aborted || errorCode(error) === LOCK_NOT_AVAILABLE ? stillHeld() : error;
    } finally {
      signal?.removeEventListener("abort", giveUp);
    }
    return {
      isLost: () => isLost,
      // Dropping a connection that could not unlock frees its lock too.
      release: () =>
        void client.query("SELECT pg_advisory_unlock_all()").then(
          () => giveBack(false),
          () => giveBack(true),
        ),
    };
  }
}

function stillHeld(): HallError {
  const detail =
    "Another server of this Hall has not finished with what this call needs. Try again, and restart that server if it is stuck.";
  return new HallError("unavailable", detail, { code: "held_by_another_server" });
}
