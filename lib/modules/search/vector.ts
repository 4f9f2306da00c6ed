import pgvector from "pgvector";
import { Prisma } from "@/lib/platform/db/generated/client";

const DIMENSIONS = 384;
/** Single precision holds whole numbers up to this exactly. */
const SCALE = 2 ** 24;
const UNSCALE = Prisma.raw(`array_fill(${1 / SCALE}::real, ARRAY[${DIMENSIONS}])::vector`);

/** A unit vector in whole numbers, which the embedded database parses ten times faster than fractions. */
export function toScaledText(vector: Float32Array): string {
  return pgvector.toSql(Array.from(vector, (value) => Math.round(value * SCALE)));
}

export function fromScaledText(text: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(${text}::vector * ${UNSCALE})`;
}

/** A first step, which gives the query's vector to `COSINE`. */
export function queryVector(vector: Float32Array): Prisma.Sql {
  return Prisma.sql`WITH query AS (SELECT ${fromScaledText(Prisma.sql`${toScaledText(vector)}`)} AS vector)`;
}

/** Of a passage and the query. Both have unit length, so the inner product is the cosine. */
export const COSINE = Prisma.sql`-(embedding <#> (SELECT vector FROM query))`;
