import { canonical } from "@/lib/modules/sessions";
import type { PoolNode } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import { changeAlliance } from "../alliances/change-alliances";
import { requireAlliance } from "../alliances/find-alliance";
import type { NodeContext } from "../handlers";
import { HANDSHAKE_TOOLS, NODE_LIMITS } from "../protocol";
import { isSignedMessage } from "../stellar/network";
import { type Manifest, searchWords } from "./manifest";
import type { Capability, listNodes, NodeView, registerNode } from "./operations";

type Registration = Omit<ParsedInputOf<typeof registerNode>, "code">;

export async function enterPool(
  context: NodeContext,
  registration: Registration,
): Promise<PoolNode> {
  await checkManifest(registration);
  const { alliance: allianceId, manifest, public_key: publicKey } = registration;
  const { origin } = new URL(manifest.origin);
  const now = new Date();
  const entry = { ...entryOf(manifest), updatedAt: now };

  return changeAlliance(context, allianceId, async ({ poolNode }) => {
    const held = await poolNode.findFirst({ where: { allianceId, origin } });
    if (held?.publicKey === publicKey) {
      return poolNode.update({ where: { id: held.id }, data: entry });
    }
    if (held) {
      const detail = `${origin} was registered by another key, ${held.publicKey}. Sign with that one, or ask the Hall's owner to remove the node.`;
      throw new HallError("forbidden", detail, { code: "origin_taken" });
    }
    if ((await poolNode.count({ where: { allianceId } })) >= NODE_LIMITS.nodesPerAlliance) {
      const detail = `A pool holds at most ${NODE_LIMITS.nodesPerAlliance} nodes. Ask the Hall's owner to make room.`;
      throw new HallError("conflict", detail, { code: "pool_full" });
    }
    return poolNode.create({ data: { ...entry, allianceId, origin, publicKey, createdAt: now } });
  });
}

export function leavePool(context: NodeContext, allianceId: string, id: string): Promise<void> {
  return changeAlliance(context, allianceId, async ({ poolNode }) => {
    const { count } = await poolNode.deleteMany({ where: { allianceId, id } });
    if (count > 0) return;
    const detail = `The pool has no node ${id}. List them with "mycelium alliance pool ${allianceId}".`;
    throw new HallError("not_found", detail, { code: "node_not_found" });
  });
}

async function checkManifest(registration: Registration): Promise<void> {
  const { alliance, manifest, public_key, signature } = registration;
  if (!(await isSignedMessage(canonical(manifest), signature, public_key))) {
    throw new HallError(
      "forbidden",
      "The signature is not that key's over this manifest. Sign the manifest's RFC 8785 form by SEP-53, and send it unchanged.",
      { code: "bad_signature" },
    );
  }
  if (manifest.alliance !== alliance) {
    throw new HallError(
      "invalid",
      `The manifest is for "${manifest.alliance}". Set its alliance to "${alliance}" and sign it again.`,
      { code: "wrong_alliance" },
    );
  }
}

function entryOf(
  manifest: Manifest,
): Pick<PoolNode, "app" | "purpose" | "capabilities" | "searchText"> {
  const { app, purpose, origin } = manifest;
  const capabilities = [...new Set(manifest.tools)].map((name): Capability => ({
    name,
    description: manifest.capabilities?.find((each) => each.name === name)?.description ?? null,
  }));
  // Every node has the handshake, so its words would match them all.
  const verbs = capabilities.filter(({ name }) => !HANDSHAKE_TOOLS.includes(name));
  const text = [app, purpose, origin, ...verbs.flatMap(Object.values)].join(" ");
  return {
    app: app.trim(),
    purpose: purpose?.trim() ?? null,
    capabilities: JSON.stringify(capabilities),
    searchText: searchWords(text).join(" "),
  };
}

export async function findNodes(
  context: NodeContext,
  { alliance, query = "", limit, offset }: ParsedInputOf<typeof listNodes>,
): Promise<OutputOf<typeof listNodes>> {
  await requireAlliance(context, alliance);
  const { poolNode } = context.db.prisma;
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
