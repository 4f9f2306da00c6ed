import {
  type messages,
  parse,
  PGlite,
  protocol,
  type QueryOptions,
  type Results,
  type Transaction,
} from "@electric-sql/pglite";
import { LRUCache } from "lru-cache";
import { giveWay } from "@/lib/platform/turns";
import { fieldsOf, readAnswer, toResults } from "./read-answer";
import { findReach, type Reach, ReadCache, tableOf, type Tables } from "./read-cache";

const { serialize } = protocol;

const MAX_STATEMENTS = 300;
/** Longer text holds a list of some particular length, and is unlikely to come again. */
const MAX_SQL_LENGTH = 8000;

const TABLES = `
  SELECT relname AS name,
         EXISTS (SELECT FROM pg_constraint WHERE confrelid = pg_class.oid) AS "isCited"
  FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace`;

interface Statement {
  readonly name: string;
  readonly parameterTypes: readonly number[];
  readonly fields: Results["fields"];
  readonly reach: Reach;
}

/**
 * PGlite parses, describes and plans a query every time, in six exchanges, which is most of what a
 * small one costs. This keeps the statements prepared, and runs each in one exchange. Since
 * every statement passes here, it also knows when a remembered read is out of date.
 */
export class PreparingPglite extends PGlite {
  private readonly cache = new ReadCache();
  private tables: Tables = new Map();
  private statementCount = 0;
  private readonly unwanted: string[] = [];
  private readonly statements = new LRUCache<string, Statement>({
    max: MAX_STATEMENTS,
    dispose: ({ name }) => this.unwanted.push(name),
  });

  /** To be called once the schema is settled. */
  async learnTables(): Promise<void> {
    const { rows } = await this.query<{ name: string; isCited: boolean }>(TABLES);
    this.tables = new Map(rows.map((row) => [row.name, row]));
    this.statements.clear();
  }

  cached<T>(sources: readonly string[], key: string, read: () => Promise<T>): Promise<T> {
    const unknown = sources.find((source) => !this.tables.has(tableOf(source)));
    if (unknown) throw new Error(`There is no table ${unknown} to watch.`);
    return this.cache.cached(sources, key, read);
  }

  invalidate(parts: readonly string[]): void {
    this.cache.noteWrite(parts);
  }

  override exec(sql: string, options?: QueryOptions): Promise<Results[]> {
    return this.runScript(sql, super.exec(sql, options));
  }

  override async query<Row>(
    sql: string,
    parameters: unknown[] = [],
    options?: QueryOptions,
  ): Promise<Results<Row>> {
    await this._checkReady();
    return this._runExclusiveTransaction(() => this.run<Row>(sql, parameters, options));
  }

  override transaction<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return super.transaction((transaction) => {
      const { query: refuse, exec } = transaction;
      transaction.exec = (sql, options) => this.runScript(sql, exec(sql, options));
      transaction.query = (sql, parameters = [], options) =>
        transaction.closed ? refuse(sql) : this.run(sql, parameters, options);
      return work(transaction);
    });
  }

  private runScript<T>(sql: string, running: Promise<T>): Promise<T> {
    return running.finally(() => this.noteChange(sql, "all"));
  }

  private noteChange(sql: string, reach: Reach): void {
    this.cache.noteWrite(reach);
    // A statement's description may no longer fit its table.
    if (reach === "all" && /\b(ALTER|DROP|ROLLBACK)\b/i.test(sql)) this.statements.clear();
  }

  private run<Row>(
    sql: string,
    parameters: unknown[],
    options?: QueryOptions,
  ): Promise<Results<Row>> {
    return this.runExclusive(async () => {
      // Statements run on this thread, so a queue of them would keep every socket waiting.
      await giveWay();
      const statement = this.statements.get(sql) ?? (await this.prepare(sql));
      const values = statement.parameterTypes.map((type, at) => this.toText(parameters[at], type));
      const answer = await this.exchange(
        serialize.bind({ statement: statement.name, values }),
        serialize.execute(),
      );
      const results = toResults<Row>(statement.fields, answer, this.parsers, options);
      // Only the outer statement's rows are counted.
      const isIdle = results.affectedRows === 0 && /^\s*(UPDATE|DELETE)\b/i.test(sql);
      if (!isIdle) this.noteChange(sql, statement.reach);
      return results;
    });
  }

  private async prepare(sql: string): Promise<Statement> {
    const name = sql.length > MAX_SQL_LENGTH ? "" : `s${++this.statementCount}`;
    const description = await this.exchange(
      ...this.unwanted.splice(0).map((name) => serialize.close({ type: "S", name })),
      serialize.parse({ name, text: sql }),
      serialize.describe({ type: "S", name }),
    );
    const parameterTypes = parse.parseDescribeStatementResults(description);
    const fields = fieldsOf(description);
    const statement = { name, parameterTypes, fields, reach: findReach(sql, this.tables) };
    if (name) this.statements.set(sql, statement);
    return statement;
  }

  protected async exchange(...steps: Uint8Array[]): Promise<messages.BackendMessage[]> {
    const chunks: Buffer[] = [];
    await this.execProtocolRawStream(Buffer.concat([...steps, serialize.sync()]), {
      // A folder on disk is written as PostgreSQL runs, so there is nothing to copy out afterwards.
      syncToFs: false,
      onRawData: (bytes) => chunks.push(Buffer.from(bytes)),
    });
    return readAnswer(Buffer.concat(chunks));
  }

  private toText(value: unknown, type: number): string | null {
    if (value === null || value === undefined) return null;
    return this.serializers[type]?.(value) ?? String(value);
  }
}
