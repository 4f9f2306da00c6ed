import type { Queries } from "@/lib/db/database";
import type { Token } from "@/lib/db/generated/client";

/** The live tokens that these hashes stand for, each being a token's own or a login's. */
export async function findTokens(db: Queries, hashes: string[]): Promise<Map<string, Token>> {
  const login = { hash: { in: hashes }, expiresAt: { gt: new Date() } };
  const tokens = await db.token.findMany({
    where: { revokedAt: null, OR: [{ hash: { in: hashes } }, { logins: { some: login } }] },
    include: { logins: { where: login } },
  });
  return new Map(
    tokens.flatMap(({ logins, ...token }) => [token, ...logins].map(({ hash }) => [hash, token])),
  );
}
