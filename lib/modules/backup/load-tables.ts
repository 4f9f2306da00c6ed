import { createReadStream } from "node:fs";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import pg from "pg";
import type { SqlSession } from "@/lib/platform/db/database";
import { migrateWithin, type Migration } from "@/lib/platform/db/migrate";
import { errorCode } from "@/lib/platform/errors/system-error";
import { damaged, type Manifest } from "./manifest";
import { findTables, namesMadeBy, readSequences, tableFile } from "./tables";

const BATCH_BYTES = 1024 * 1024;
/** The SQLSTATE classes of a value or a row that does not fit its table. */
const BAD_ROW = /^2[23]/;

const quote = pg.escapeIdentifier;

/**
 * Replaces the Hall's tables with a backup's. The rows go into the schema that they came from, and
 * the later migrations then carry them forward as they would a database. Needs a transaction.
 */
export async function loadTables(
  sql: SqlSession,
  migrations: readonly Migration[],
  manifest: Manifest,
  folder: string,
): Promise<void> {
  const replaced = await findTables(sql, migrations);
  const replacedSequences = await readSequences(sql, replaced);
  await sql.exec(
    `DROP TABLE IF EXISTS ${[...replaced, "_prisma_migrations"].map(quote).join()} CASCADE`,
  );
  for (const type of namesMadeBy(migrations, "TYPE")) {
    await sql.exec(`DROP TYPE IF EXISTS ${quote(type)}`);
  }

  const itsOwn = migrations.filter(({ name }) => manifest.migrations.some((m) => m.name === name));
  await migrateWithin(sql, itsOwn);
  const tables = await findTables(sql, itsOwn);
  try {
    await withoutForeignKeys(sql, tables, async () => {
      for (const { name, rows } of manifest.tables) {
        if (!tables.includes(name)) throw damaged(`its schema has no table ${name}`);
        const loaded = await loadTable(sql, name, path.join(folder, tableFile(name)));
        if (loaded !== rows) throw damaged(`${name} has ${loaded} rows in place of ${rows}`);
      }
    });
  } catch (error) {
    throw BAD_ROW.test(errorCode(error) ?? "") ? damaged("its rows do not fit its schema") : error;
  }
  await advanceSequences(sql, manifest.sequences);

  await migrateWithin(sql, migrations);
  // A reader may hold a cursor from the Hall that is replaced, and must not skip what comes next.
  await advanceSequences(sql, replacedSequences);
}

/** Spares the rows an order, and checks each key once over its whole table. */
async function withoutForeignKeys(
  sql: SqlSession,
  tables: readonly string[],
  work: () => Promise<void>,
): Promise<void> {
  const keys = await sql.query<{ owner: string; name: string; definition: string }>(
    `SELECT conrelid::regclass::text AS owner, conname AS name, pg_get_constraintdef(oid) AS definition
     FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY($1::text[]::regclass[])`,
    [tables.map(quote)],
  );
  for (const { owner, name } of keys) {
    await sql.exec(`ALTER TABLE ${owner} DROP CONSTRAINT ${quote(name)}`);
  }
  await work();
  for (const { owner, name, definition } of keys) {
    await sql.exec(`ALTER TABLE ${owner} ADD CONSTRAINT ${quote(name)} ${definition}`);
  }
}

async function loadTable(sql: SqlSession, name: string, file: string): Promise<number> {
  const table = quote(name);
  const columns = await sql.query<{ name: string; isJson: boolean }>(
    `SELECT quote_ident(attname) AS name,
            attnotnull AND atttypid IN ('json'::regtype, 'jsonb'::regtype) AS "isJson"
     FROM pg_attribute
     WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''`,
    [table],
  );
  // JSON's own null comes back as SQL's.
  const values = columns.map((one) => (one.isJson ? `coalesce(${one.name}, 'null')` : one.name));

  // Its migration may have given it rows.
  await sql.exec(`DELETE FROM ${table}`);
  for await (const lines of batchesOfLines(file)) {
    await sql.query(
      `INSERT INTO ${table} (${columns.map((one) => one.name).join()}) OVERRIDING SYSTEM VALUE
       SELECT ${values.join()} FROM json_populate_recordset(NULL::${table}, $1::text::json)`,
      [`[${lines.replaceAll("\n", ",")}]`],
    );
    await setImmediate();
  }
  await sql.exec(`ANALYZE ${table}`);
  const [loaded] = await sql.query<{ rows: number }>(`SELECT count(*)::int AS rows FROM ${table}`);
  return loaded?.rows ?? 0;
}

async function* batchesOfLines(file: string): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of createReadStream(file, {
    encoding: "utf8",
    highWaterMark: BATCH_BYTES,
  })) {
    const text = rest + (chunk as string);
    const end = text.lastIndexOf("\n");
    if (end >= 0) yield text.slice(0, end);
    rest = text.slice(end + 1);
  }
  if (rest) yield rest;
}

async function advanceSequences(sql: SqlSession, sequences: Manifest["sequences"]): Promise<void> {
  for (const { name, value } of sequences) {
    // Setting a sequence outlives a rollback, so only those that this transaction made are set.
    await sql.query(
      `SELECT setval(oid, greatest($2::text::bigint, pg_sequence_last_value(oid))) FROM pg_class
       WHERE oid = to_regclass($1) AND relkind = 'S' AND age(xmin) = 0`,
      [quote(name), value],
    );
  }
}
