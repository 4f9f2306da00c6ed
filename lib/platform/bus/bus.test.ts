import { expect, onTestFinished, test } from "vitest";
import { sweep } from "@/lib/host/sweeper";
import { POSTGRES_URL } from "@/lib/testing/data-folder";
import { useHall } from "@/lib/testing/use-hall";
import { follow, startingPoint } from "./follow";

const app = useHall();

async function reader(room: string) {
  const leaving = new AbortController();
  onTestFinished(() => leaving.abort());
  const { bus } = app.hall;
  const entries = follow(bus, { room }, await startingPoint(bus, undefined), leaving.signal);
  return async () => JSON.parse((await entries.next()).value.data);
}

test("an entry whose transaction fails is never heard", async () => {
  const next = await reader("rollback");

  const failing = app.hall.bus.transact(async (tx) => {
    tx.publish({ type: "test", room: "rollback", item: { n: 1 } });
    throw new Error("Changed my mind");
  });
  await expect(failing).rejects.toThrow("Changed my mind");
  await app.hall.bus.publish({ type: "test", room: "rollback", item: { n: 2 } });

  expect(await next()).toEqual({ n: 2 });
});

test("a reader misses no entry, however its transactions overlap", async () => {
  const next = await reader("overlap");
  const numbers = Array.from({ length: 40 }, (_, n) => n);

  const writes = numbers.map((n) =>
    app.hall.bus.transact(async (tx) => {
      tx.publish({ type: "test", room: "overlap", item: { n } });
      await tx.db.$executeRaw`SELECT pg_sleep(${((n * 7) % 5) / 1000}::float8)`;
    }),
  );
  const heard = [];
  while (heard.length < numbers.length) heard.push((await next()).n);

  await Promise.all(writes);
  expect(heard.toSorted((a, b) => a - b)).toEqual(numbers);
});

test("a reader that falls far behind catches up from the database, in order", async () => {
  const next = await reader("slow");
  const publish = (n: number) =>
    app.hall.bus.publish({ type: "test", room: "slow", item: { n, padding: "x".repeat(60_000) } });
  await publish(0);
  await next();

  for (let n = 1; n <= 12; n++) await publish(n);

  for (let n = 1; n <= 12; n++) expect((await next()).n).toBe(n);
});

test("sweeping removes expired entries and no others", async () => {
  const { bus, db } = app.hall;
  await bus.publish({
    type: "test",
    room: "swept",
    item: { n: 1 },
    expiresAt: new Date(Date.now() - 1),
  });
  await bus.publish({
    type: "test",
    room: "swept",
    item: { n: 2 },
    expiresAt: new Date(Date.now() + 3_600_000),
  });
  await bus.publish({ type: "test", room: "swept", item: { n: 3 } });

  await sweep(app.hall);

  const left = await db.prisma.logEntry.findMany({
    where: { room: "swept" },
    orderBy: { id: "asc" },
  });
  expect(left.map((entry) => JSON.parse(entry.data).n)).toEqual([2, 3]);
});

test.runIf(!POSTGRES_URL)("sweeping gathers statistics for a table that has grown", async () => {
  const { prisma } = app.hall.db;
  await prisma.logEntry.createMany({ data: Array(2000).fill({ type: "test", data: "{}" }) });

  await sweep(app.hall);

  const [{ rows }] = await prisma.$queryRaw<{ rows: number }[]>`
    SELECT reltuples::int AS rows FROM pg_class WHERE relname = 'log_entries'`;
  expect(rows).toBeGreaterThanOrEqual(2000);
});
