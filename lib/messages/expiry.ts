import { Prisma } from "@/lib/db/generated/client";

// An expired event is gone before it is swept. These say the same, in SQL and to Prisma.

export function isUnexpired(): Prisma.Sql {
  return Prisma.sql`(expires_at IS NULL OR expires_at > ${new Date()})`;
}

export function unexpired(): Prisma.MessageWhereInput {
  return { OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] };
}
