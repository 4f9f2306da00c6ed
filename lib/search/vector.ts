import pgvector from "pgvector";
import { Prisma } from "@/lib/db/generated/client";

/** pgvector keeps single precision, so further digits would only be more text to parse. */
export function toVectorText(vector: Float32Array): string {
  return pgvector.toSql(Array.from(vector, (value) => Math.round(value * 1e7) / 1e7));
}

/** Of a passage and a query. Both have unit length, so the inner product is the cosine. */
export function cosineTo(vector: Float32Array): Prisma.Sql {
  return Prisma.sql`-(embedding <#> ${toVectorText(vector)}::vector)`;
}
