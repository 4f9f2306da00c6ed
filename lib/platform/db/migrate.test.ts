import { PGlite } from "@electric-sql/pglite";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { findDrift, readSchema } from "@/scripts/lib/schema-drift.mjs";
import { migrate } from "./migrate";
import { sessionOf } from "./pglite";

describe("migrating", () => {
  const database = new PGlite();
  const sql = sessionOf(database);
  const first = { name: "1_a", sql: "CREATE TABLE a (n int)", checksum: "a" };
  const second = { name: "2_b", sql: "CREATE TABLE b (n int)", checksum: "b" };
  const tables = async () =>
    (
      await sql.query<{ relname: string }>(
        "SELECT relname FROM pg_class WHERE relname IN ('a', 'b')",
      )
    )
      .map((row) => row.relname)
      .sort();

  beforeEach(() => sql.exec("DROP TABLE IF EXISTS a, b, _prisma_migrations"));
  afterAll(() => database.close());

  test("applies only what is new", async () => {
    await migrate(sql, [first]);
    await migrate(sql, [first, second]);

    expect(await tables()).toEqual(["a", "b"]);
  });

  test("leaves nothing of a migration that fails", async () => {
    const broken = { ...second, sql: `${second.sql}; SELECT nonsense` };

    await expect(migrate(sql, [first, broken])).rejects.toThrow("2_b failed");
    expect(await tables()).toEqual(["a"]);
  });

  test("refuses a database from a newer version, untouched", async () => {
    await migrate(sql, [second]);

    await expect(migrate(sql, [first])).rejects.toThrow("another version");
    expect(await tables()).toEqual(["b"]);
  });
});

test("the migrations give exactly the schema, and the check would notice if they did not", async () => {
  const extra = { path: "extra.prisma", content: "model Extra {\n  id Int @id\n}\n" };

  const drift = await findDrift([...readSchema(), extra]);

  expect(drift.match(/^-- .*/gm)).toEqual(["-- CreateTable"]);
  expect(drift).toContain('CREATE TABLE "Extra"');
});
