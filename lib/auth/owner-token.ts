import { hashSecret } from "@/lib/crypto/secrets";
import type { Hall } from "@/lib/runtime/hall";
import { writeOwnerToken } from "./make-token";
import { ownerTokenFile, readOwnerToken } from "./token-format";

/**
 * Whoever can write the data folder is the owner, so a token in its file that the database has
 * never seen replaces the owner's. With none in either place, one is made.
 */
export async function settleOwnerToken(hall: Hall): Promise<void> {
  const { prisma } = hall.db;
  const current = { handle: null, revokedAt: null };

  const hasChanged = await hall.db.withLock("owner-token", async () => {
    let token = readOwnerToken(hall.paths.data);
    if (!token || (await prisma.token.findUnique({ where: { hash: hashSecret(token) } }))) {
      if (await prisma.token.findFirst({ where: current })) return false;
      token = await writeOwnerToken(hall.paths.data);
    }
    await prisma.$transaction([
      prisma.token.updateMany({ where: current, data: { revokedAt: new Date() } }),
      prisma.token.create({ data: { hash: hashSecret(token), rooms: [] } }),
    ]);
    return true;
  });
  if (!hasChanged) return;
  hall.logger.info(`The owner has a new token, in ${ownerTokenFile(hall.paths.data)}`);
  await hall.access.announceRevocation();
}
