import { setImmediate } from "node:timers/promises";
import { isProblem, readNoteFile } from "@/lib/modules/memory";
import { findRooms, type Room } from "@/lib/modules/rooms";
import { indexWords } from "@/lib/modules/search";
import type { Context } from "@/lib/platform/context";
import { Prisma } from "@/lib/platform/db/generated/client";
import { asOneStatement } from "@/lib/platform/db/steps";
import { readRestoreMark, writeRestoreMark } from "./replace-data";
import { borrowStore } from "./store";
import { RoomsSwap } from "./swap-rooms";

const MEMORIES_AT_A_TIME = 200;

/** Does what a restore, or a crash during one, has left to do. It comes before the services start. */
export async function finishRestore(context: Context): Promise<void> {
  const { sql } = borrowStore(context.db);
  const swap = new RoomsSwap(context.paths);
  if (!swap.isUnsettled && (await readRestoreMark(sql)) === undefined) return;

  await context.db.withLock("restore", async () => {
    const restoreId = await readRestoreMark(sql);
    await swap.settle(restoreId);
    if (restoreId === undefined) return;

    context.logger.info("Rebuilding the search index after a restore.");
    await context.db.prisma.memory.updateMany({ data: { isEmbedded: false } });
    for (const room of await findRooms(context)) await rebuildIndex(context, room);
    await writeRestoreMark(sql, undefined);
  });
}

/** A file that differs from its row is left to the room's first scan, which makes it a new version. */
async function rebuildIndex({ db }: Context, room: Room): Promise<void> {
  for (let after = 0; ; await setImmediate()) {
    const rows = await db.prisma.memory.findMany({
      where: { roomId: room.id, serial: { gt: after } },
      select: { serial: true, key: true, file: true },
      orderBy: { serial: "asc" },
      take: MEMORIES_AT_A_TIME,
    });
    const last = rows.at(-1);
    if (!last) return;
    after = last.serial;

    const readable = rows.flatMap((row) => {
      const source = readNoteFile(room.dir, row.file);
      if (!source || isProblem(source)) return [];
      return { ...row, source };
    });
    const { steps } = await indexWords(room, readable);
    const serials = readable.map(({ serial }) => serial);
    const memory = Prisma.sql`SELECT serial, key FROM memories WHERE serial = ANY (${serials})`;
    await db.query(asOneStatement({ memory, ...steps }));
  }
}
