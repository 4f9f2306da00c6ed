import type { Hall } from "@/lib/runtime/hall";

/** How far an inbox has been told, or undefined if it is new. */
export async function readTold(hall: Hall, agentId: string): Promise<bigint | undefined> {
  const row = await hall.db.remember(["inboxes"], `inbox ${agentId}`, () =>
    hall.db.prisma.inbox.findUnique({ where: { agentId } }),
  );
  return row?.toldUntil;
}

export async function markTold(hall: Hall, agentId: string, toldUntil: bigint): Promise<void> {
  const mark = { agentId, toldUntil };
  await hall.db.prisma.inbox.upsert({ where: { agentId }, create: mark, update: mark });
}
