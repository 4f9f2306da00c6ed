import { Prisma } from "@/lib/db/generated/client";

/** The memories that a search may return. */
export interface Scope {
  readonly roomId: string;
  readonly prefix?: string | null;
  readonly tags?: readonly string[] | null;
}

/** A condition on the `serial` column of rows that are already limited to the room. */
export function inScope({ roomId, prefix, tags }: Scope): Prisma.Sql {
  if (!prefix && !tags?.length) return Prisma.sql`true`;
  // IS TRUE keeps this a hashed set; as a join it may be planned as a loop over both sides.
  return Prisma.sql`(serial IN (
    SELECT serial FROM memories
    WHERE room_id = ${roomId}::uuid
      AND starts_with(key, ${prefix ?? ""})
      AND tags @> ${tags ?? []}::text[]
  )) IS TRUE`;
}
