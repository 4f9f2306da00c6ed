import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { listMessages, postMessage } from "@/lib/modules/messages/contract";
import { deleteRoom } from "@/lib/modules/rooms/contract";
import { Prisma } from "@/lib/platform/db/generated/client";
import { useHall } from "@/lib/testing/use-hall";
import { findReach, ReadCache } from "./read-cache";

const TABLES = new Map([
  ["rooms", { isCited: true }],
  ["claims", { isCited: false }],
]);

// These count reads, of which the check would make more.
beforeEach(() => void vi.stubEnv("CHECK_READ_CACHE", ""));
afterEach(() => void vi.unstubAllEnvs());

it("under test, fails a result that changed with no write to its sources", async () => {
  vi.stubEnv("CHECK_READ_CACHE", "1");
  const cache = new ReadCache();
  let stored = 0;
  const read = () => cache.cached(["rooms"], "count", async () => stored);
  expect([await read(), await read()]).toEqual([0, 0]);

  stored = 1;
  cache.noteWrite(["claims"]);
  await expect(read()).rejects.toThrow('The cached "count" is stale');
});

it.each([
  [`SELECT "public"."rooms"."id" FROM "public"."rooms"`, []],
  [`INSERT INTO "public"."rooms" ("id") VALUES ($1)`, ["rooms"]],
  [`update claims set line = 1`, ["claims"]],
  [`WITH gone AS (DELETE FROM claims) UPDATE rooms SET name = ''`, ["claims", "rooms"]],
  [`DELETE FROM "public"."rooms"`, "all"],
  [`DELETE FROM a_table_made_since`, "all"],
  [`TRUNCATE claims`, "all"],
])("%s reaches %j", (sql, reach) => {
  expect(findReach(sql, TABLES)).toEqual(reach);
});

it("never gives a value from before a write, however reads and writes interleave", async () => {
  const steps = fc.array(fc.constantFrom("write", "write all", "read"), { maxLength: 20 });
  const property = fc.asyncProperty(fc.scheduler(), steps, async (scheduler, steps) => {
    const cache = new ReadCache();
    let stored = 0;
    const done = steps.map(async (step) => {
      await scheduler.schedule(Promise.resolve());
      if (step !== "read") {
        stored += 1;
        return cache.noteWrite(step === "write" ? ["rooms"] : "all");
      }
      const atStart = stored;
      const read = () => scheduler.schedule(Promise.resolve(stored));
      expect(await cache.cached(["rooms"], "key", read)).toBeGreaterThanOrEqual(atStart);
    });
    await scheduler.waitFor(Promise.all(done));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

describe("on a real database", () => {
  const app = useHall();
  const post = (room: string, extra = {}) =>
    app.call(postMessage, { room, sender_handle: "a", content: "Hello", ...extra });

  it("a read is kept on the embedded database alone, until its table changes or cascades", async () => {
    const { db } = app.hall;
    const room = await app.newRoom();
    let reads = 0;
    const count = () =>
      db.cached(["messages"], "count", () => {
        reads += 1;
        return db.prisma.message.count({ where: { roomId: room.id } });
      });

    expect([await count(), await count()]).toEqual([0, 0]);
    expect(reads).toBe(db.kind === "embedded" ? 1 : 2);
    await post(room.name);
    expect(await count()).toBe(1);
    await app.call(deleteRoom, { room: room.name });
    expect(await count()).toBe(0);
  });

  it("a statement works on after a failure, a change to its table and hundreds of others", async () => {
    const { db } = app.hall;
    const divide = (by: number) => db.query(Prisma.sql`SELECT 6 / ${by}::int AS share`);
    await expect(divide(0)).rejects.toThrow("division by zero");
    expect(await divide(2)).toEqual([{ share: 3 }]);

    await db.query(Prisma.sql`CREATE TABLE growing AS SELECT 1 AS one`);
    const readAll = () => db.query(Prisma.sql`SELECT * FROM growing`);
    await readAll();
    await db.query(Prisma.sql`ALTER TABLE growing ADD two int DEFAULT 2`);
    expect(await readAll()).toEqual([{ one: 1, two: 2 }]);

    for (let other = 0; other < 400; other++) await db.query(Prisma.raw(`SELECT ${other}`));
    expect(await divide(3)).toEqual([{ share: 2 }]);
    const prepared = await db.query(Prisma.sql`SELECT name FROM pg_prepared_statements`);
    expect(prepared.length).toBeLessThan(310);
  });

  it("a table that has grown gets statistics, even where a kill lost the count of its changes", async ({
    skip,
  }) => {
    const { db } = app.hall;
    skip(db.kind === "postgres", "A server has its own autovacuum.");
    await db.query(Prisma.sql`CREATE TABLE grown AS SELECT generate_series(1, 10000) AS n`);
    await db.query(Prisma.sql`SELECT pg_stat_force_next_flush()`);
    await db.query(Prisma.sql`SELECT pg_stat_reset()`);

    await db.vacuum();
    const estimate = Prisma.sql`SELECT reltuples FROM pg_class WHERE relname = 'grown'`;
    expect(await db.query(estimate)).toEqual([{ reltuples: 10000 }]);
  });

  it("the total of a room's messages follows new ones, filters and expiry", async () => {
    const room = (await app.newRoom()).name;
    const total = async (query = {}) =>
      (await app.call(listMessages, { room, limit: 1, ...query })).total;
    await post(room);
    await post(room, { sender_handle: "b" });
    expect(await total()).toBe(2);

    const metadata = { kind: "note", ttl_seconds: 600 };
    const { id } = await post(room, { message_type: "event", metadata });
    await post(room);
    expect([await total(), await total({ sender: "a" }), await total()]).toEqual([4, 3, 4]);

    await app.hall.db.prisma.message.update({ where: { id }, data: { expiresAt: new Date(0) } });
    expect(await total()).toBe(3);

    vi.stubEnv("CHECK_READ_CACHE", "1");
    for (let count = 4; count < 300; count++) {
      await post(room);
      if (count % 10 === 0) expect(await total()).toBe(count);
    }
  });
});
