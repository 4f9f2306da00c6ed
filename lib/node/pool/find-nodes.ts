import type { PoolNode } from "@/lib/db/generated/client";
import type { OutputOf, ParsedInputOf } from "@/lib/operations/define";
import type { Hall } from "@/lib/runtime/hall";
import { requireAlliance } from "../alliances/find-alliance";
import type { Capability, listNodes, NodeView } from "./operations";
import { searchWords } from "./search-words";

export async function findNodes(
  hall: Hall,
  { alliance, query = "", limit, offset }: ParsedInputOf<typeof listNodes>,
): Promise<OutputOf<typeof listNodes>> {
  await requireAlliance(hall, alliance);
  const { poolNode } = hall.db.prisma;
  const where = {
    allianceId: alliance,
    AND: searchWords(query).map((word) => ({ searchText: { contains: word } })),
  };
  const rows = await poolNode.findMany({
    where,
    orderBy: [{ createdAt: "desc" }, { id: "desc" }],
    take: limit,
    skip: offset,
  });
  return { nodes: rows.map(toNodeView), total: await poolNode.count({ where }) };
}

export function toNodeView(row: PoolNode): NodeView {
  return {
    id: row.id,
    alliance: row.allianceId,
    app: row.app,
    purpose: row.purpose,
    origin: row.origin,
    public_key: row.publicKey,
    capabilities: JSON.parse(row.capabilities) as Capability[],
    created_at: row.createdAt.toISOString(),
    updated_at: row.updatedAt.toISOString(),
  };
}
