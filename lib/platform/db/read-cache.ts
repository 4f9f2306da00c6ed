import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";

const MAX_RESULTS = 1000;

/** A writer invalidates a part of a table just after its commit, not with it. */
const INVALIDATION_MS = 3000;

const WRITE = /\b(INSERT\s+INTO|UPDATE|DELETE\s+FROM)\s+(?:"?public"?\.)?"?(\w+)/gi;
const PLAIN_STATEMENT = /^\s*(SELECT|INSERT|UPDATE|DELETE|WITH)\b/i;

/** The tables that a statement may change. */
export type Reach = readonly string[] | "all";

/** Each table, and whether another cites it. */
export type Tables = ReadonlyMap<string, { readonly isCited: boolean }>;

/** Where it cannot be told, as for a change of schema or a delete that cascades, it is all of them. */
export function findReach(sql: string, tables: Tables): Reach {
  if (!PLAIN_STATEMENT.test(sql)) return "all";
  const writes = [...sql.matchAll(WRITE)].map(([, verb = "", table = ""]) => ({ verb, table }));
  const cascades = writes.some(
    ({ verb, table }) => /^delete/i.test(verb) && (tables.get(table)?.isCited ?? true),
  );
  return cascades ? "all" : writes.map(({ table }) => table);
}

/** Of a source, which is a table or a part of one, such as `memories:plan`. */
export function tableOf(source: string): string {
  return source.split(":", 1)[0] ?? "";
}

/**
 * Keeps each result until a source that it was read from is written. It must hear of every write.
 * With `CHECK_READ_CACHE` set, as in the tests, it reads anyway, and fails on a stale result.
 */
export class ReadCache {
  private readonly results = new LRUCache<string, { value: unknown; readAt: number }>({
    max: MAX_RESULTS,
  });
  private readonly writtenAt = new Map<string, number>();
  private allWrittenAt = 0;
  private clock = 0;

  noteWrite(reach: Reach): void {
    this.clock += 1;
    if (reach === "all") this.allWrittenAt = this.clock;
    else for (const table of reach) this.writtenAt.set(table, this.clock);
  }

  async cached<T>(sources: readonly string[], key: string, read: () => Promise<T>): Promise<T> {
    const kept = this.results.get(key);
    const isCurrent = (): boolean => kept !== undefined && kept.readAt >= this.lastWriteTo(sources);
    if (kept && isCurrent()) {
      if (process.env.CHECK_READ_CACHE) await check(key, kept.value, read, isCurrent);
      return kept.value as T;
    }

    // Taken first, so that a write during the read outdates it.
    const readAt = this.clock;
    const value = await read();
    this.results.set(key, { value, readAt });
    return value;
  }

  private lastWriteTo(sources: readonly string[]): number {
    return Math.max(this.allWrittenAt, ...sources.map((source) => this.writtenAt.get(source) ?? 0));
  }
}

async function check(
  key: string,
  kept: unknown,
  read: () => Promise<unknown>,
  isCurrent: () => boolean,
): Promise<void> {
  if (isDeepStrictEqual(kept, await read())) return;
  for (let waited = 0; waited < INVALIDATION_MS && isCurrent(); waited += 10) await sleep(10);
  if (!isCurrent()) return;
  throw new Error(
    `The cached "${key}" is stale: it names too few sources, depends on the time, or was changed.`,
  );
}
