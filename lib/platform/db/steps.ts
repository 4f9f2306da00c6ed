import { Prisma } from "@/lib/platform/db/generated/client";

/** Changes that are made as one statement. Each can read what an earlier one returns, by its name. */
export type Steps = Readonly<Record<string, Prisma.Sql>>;

export function asOneStatement(steps: Steps, last = Prisma.sql`SELECT`): Prisma.Sql {
  const named = Object.entries(steps).map(
    ([name, step]) => Prisma.sql`${Prisma.raw(name)} AS (${step})`,
  );
  return Prisma.sql`WITH ${Prisma.join(named)} ${last}`;
}

/** Rows for `json_to_recordset`, which takes any number of them in one prepared statement. */
export function asJson(rows: readonly object[]): Prisma.Sql {
  return Prisma.sql`${JSON.stringify(rows)}::text::json`;
}
