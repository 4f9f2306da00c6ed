import type { PGlite, Transaction } from "@electric-sql/pglite";
import { PrismaPGlite } from "pglite-prisma-adapter";

type Adapter = Awaited<ReturnType<PrismaPGlite["connect"]>>;
type AdapterTransaction = Awaited<ReturnType<Adapter["startTransaction"]>>;
type AdapterFactory = Pick<PrismaPGlite, "provider" | "adapterName" | "connect">;

const IDENTITY = { provider: "postgres", adapterName: "pglite" } as const;

/**
 * Prisma's way to whichever PGlite is running. The library converts queries and rows, but its
 * transactions will not do: they report success for a COMMIT that failed.
 */
export function pgliteAdapter(running: () => Promise<PGlite>): AdapterFactory {
  const adapter: Adapter = {
    ...IDENTITY,
    queryRaw: async (query) => (await queriesOn(await running())).queryRaw(query),
    executeRaw: async (query) => (await queriesOn(await running())).executeRaw(query),
    executeScript: async (script) => void (await (await running()).exec(script)),
    // With one transaction at a time, every level of isolation is met.
    startTransaction: async () => begin(await running()),
    getConnectionInfo: () => ({ supportsRelationJoins: true }),
    dispose: async () => {},
  };
  return { ...IDENTITY, connect: async () => adapter };
}

function queriesOn(client: PGlite | Transaction): Promise<Adapter> {
  return new PrismaPGlite(client as PGlite).connect();
}

function begin(pglite: PGlite): Promise<AdapterTransaction> {
  return new Promise((resolve, reject) => {
    const ended: Promise<void> = pglite.transaction(async (transaction) => {
      const queries = await queriesOn(transaction);
      await new Promise<void>((commit, rollBack) => {
        resolve({
          ...IDENTITY,
          options: { usePhantomQuery: true },
          queryRaw: (query) => queries.queryRaw(query),
          executeRaw: (query) => queries.executeRaw(query),
          commit: () => {
            commit();
            return ended;
          },
          rollback: () => {
            rollBack();
            return ended.catch(() => {});
          },
        });
      });
    });
    ended.catch(reject);
  });
}
