import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { setImmediate } from "node:timers/promises";
import type { Store } from "./store";

/** A few hundred rows. The embedded database holds up every request while it reads them. */
const PAGES_AT_A_TIME = 4;

/** Some tables as they were at one instant, to be read at leisure while the Hall goes on. */
export class PinnedTables {
  private constructor(
    private readonly store: Store,
    private readonly tables: readonly string[],
  ) {}

  static async pin(store: Store, tables: readonly string[]): Promise<PinnedTables> {
    const pinned = new PinnedTables(store, tables);
    if (store.kind === "postgres") {
      await store.sql.exec("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
      // The first query fixes what the transaction sees, and its locks keep the rows in their pages.
      for (const table of tables) await store.sql.exec(`TABLE ${pinned.sourceOf(table)} LIMIT 0`);
    } else {
      // An open transaction would stop the Hall. Copying inside the database is far quicker than reading out.
      const copies = tables.map(
        (table) => `CREATE TABLE ${pinned.sourceOf(table)} AS TABLE "${table}";`,
      );
      await store.sql.exec(`DO $$ BEGIN ${pinned.dropCopies()} ${copies.join(" ")} END $$`);
    }
    return pinned;
  }

  /** On the embedded database only, where what is pinned is a copy. `$table` stands for it. */
  changeCopy(table: string, statement: string): Promise<void> {
    return this.store.sql.exec(statement.replace("$table", `pg_temp."copy_of_${table}"`));
  }

  /** Writes one JSON object to a line, and resolves to how many. */
  async writeTable(table: string, file: string, signal?: AbortSignal): Promise<number> {
    const { sql } = this.store;
    const source = this.sourceOf(table);
    const [{ pages } = { pages: 0 }] = await sql.query<{ pages: number }>(
      `SELECT (pg_relation_size('${source}') / current_setting('block_size')::int)::int AS pages`,
    );

    let rows = 0;
    async function* read(): AsyncGenerator<string> {
      for (let page = 0; page < pages; page += PAGES_AT_A_TIME) {
        // PostgreSQL writes the JSON and reads it back, so no number or time loses precision here.
        const [batch] = await sql.query<{ lines: string | null; count: number }>(
          `SELECT string_agg(replace(row_to_json(t.*)::text, E'\\n', ' '), E'\\n') AS lines,
                  count(*)::int AS count
           FROM ${source} t WHERE ctid >= $1::text::tid AND ctid < $2::text::tid`,
          [`(${page},0)`, `(${page + PAGES_AT_A_TIME},0)`],
        );
        rows += batch?.count ?? 0;
        if (batch?.lines) yield `${batch.lines}\n`;
        await setImmediate();
      }
    }
    await pipeline(read, createWriteStream(file, { mode: 0o600 }), { signal });
    return rows;
  }

  release(): Promise<void> {
    const { kind, sql } = this.store;
    return sql.exec(kind === "postgres" ? "ROLLBACK" : `DO $$ BEGIN ${this.dropCopies()} END $$`);
  }

  private sourceOf(table: string): string {
    return this.store.kind === "postgres" ? `"${table}"` : `pg_temp."copy_of_${table}"`;
  }

  private dropCopies(): string {
    return this.tables.map((table) => `DROP TABLE IF EXISTS ${this.sourceOf(table)};`).join(" ");
  }
}
