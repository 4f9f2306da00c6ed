import {
  messages,
  type ParserOptions,
  type QueryOptions,
  type Results,
} from "@electric-sql/pglite";
import { DatabaseError } from "pg-protocol";
import { Parser } from "pg-protocol/dist/parser";

// PGlite's own reader gives the same results, but makes a buffer and a pair for every field, which
// for a page of rows costs more than the query.

type Fields = Results["fields"];

/** What PostgreSQL answered. It throws the error that it raised. */
export function readAnswer(bytes: Buffer): messages.BackendMessage[] {
  const answer: messages.BackendMessage[] = [];
  new Parser().parse(bytes, (message) => {
    if (message instanceof DatabaseError) {
      // Prisma's adapter knows an error by its class.
      throw Object.assign(new messages.DatabaseError(message.message, 0, "error"), message);
    }
    answer.push(message);
  });
  return answer;
}

export function fieldsOf(description: readonly messages.BackendMessage[]): Fields {
  const message = description.find(({ name }) => name === "rowDescription");
  return (message as messages.RowDescriptionMessage | undefined)?.fields ?? [];
}

export function toResults<Row>(
  fields: Fields,
  answer: readonly messages.BackendMessage[],
  parsers: ParserOptions,
  options: QueryOptions = {},
): Results<Row> {
  const columns = fields.map(({ name, dataTypeID: type }, at) => ({
    at,
    key: options.rowMode === "array" ? at : name,
    parse: options.parsers?.[type] ?? parsers[type],
  }));
  const rows: Row[] = [];
  let affectedRows = 0;
  for (const message of answer) {
    if (message.name === "dataRow") {
      const row = (options.rowMode === "array" ? [] : {}) as Record<string, unknown>;
      for (const { at, key, parse } of columns) {
        const text = (message as messages.DataRowMessage).fields[at] ?? null;
        row[key] = parse && text !== null ? parse(text) : text;
      }
      rows.push(row as Row);
    } else if (message.name === "commandComplete") {
      const { text } = message as messages.CommandCompleteMessage;
      affectedRows = Number(/^(?:INSERT|UPDATE|DELETE)\b.* (\d+)$/.exec(text)?.[1] ?? 0);
    }
  }
  return { rows, fields, affectedRows };
}
