import path from "node:path";
import type { Paths } from "@/lib/config/paths";
import { readServerRecord } from "@/lib/config/server-record";
import { StartError } from "@/lib/errors/start-error";
import type { Logger } from "@/lib/log/logger";
import { type Database, TRANSACTION_OPTIONS } from "./database";
import { tryLockFolder } from "./folder-lock";
import { PrismaClient } from "./generated/client";
import type { Migration } from "./migrate";
import { NamedMutex } from "./named-mutex";
import { sessionOf } from "./pglite";
import { pgliteAdapter } from "./pglite-adapter";
import { PgliteKeeper } from "./pglite-keeper";
import { vacuumDueTables } from "./vacuum";

export async function openEmbedded(
  paths: Paths,
  migrations: readonly Migration[],
  logger: Logger,
): Promise<Database> {
  const unlock = await lockEmbedded(paths);

  const keeper = new PgliteKeeper(path.join(paths.state, "db"), migrations, logger);
  await keeper.open().catch((error) => {
    unlock();
    throw error;
  });
  const prisma = new PrismaClient({
    adapter: pgliteAdapter(() => keeper.running()),
    transactionOptions: TRANSACTION_OPTIONS,
  });
  const mutex = new NamedMutex();

  return {
    kind: "embedded",
    prisma,
    query: async ({ text, values }) => sessionOf(await keeper.running()).query(text, values),
    remember: async (sources, key, read) => (await keeper.running()).remember(sources, key, read),
    forget: (parts) => keeper.pglite?.forget(parts),
    withLock: (name, work) => mutex.run(name, work),
    // No other server can share this database, so there is nobody to hear from.
    listen: async () => {},
    vacuum: async () => vacuumDueTables(sessionOf(await keeper.running())),
    close: async () => {
      await prisma.$disconnect();
      await keeper.close();
      unlock();
    },
  };
}

/** Two processes on one PGlite folder lose writes without any error. */
export async function lockEmbedded(paths: Paths): Promise<() => void> {
  const unlock = tryLockFolder(paths.state);
  if (unlock) return unlock;

  const other = await readServerRecord(paths.data);
  const where = other ? ` (process ${other.pid}, at ${other.url})` : "";
  throw new StartError(
    `Another Mycelium Hall is already running on the data folder ${paths.data}${where}. ` +
      "Use that one, stop it, or set MYCELIUM_DATA_DIR to another folder.",
  );
}
