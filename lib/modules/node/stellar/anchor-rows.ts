import type { Queries } from "@/lib/platform/db/database";
import type { Anchor } from "@/lib/platform/db/generated/client";
import type { NodeContext } from "../handlers";
import { anchorChanged, type AnchorView } from "./anchor";
import type { Episode } from "./episode";
import { networkName } from "./network";

/** The latest on the network that the Hall is set to. */
export function findAnchor(
  context: NodeContext,
  { room, shortId }: Episode,
): Promise<Anchor | null> {
  return context.db.prisma.anchor.findFirst({
    where: { roomId: room.id, shortId, network: context.settings.stellar.network_passphrase },
    orderBy: { createdAt: "desc" },
  });
}

/** Commits a change to one anchor, and tells the pages of its room. */
export function changeAnchor<T>(
  context: NodeContext,
  { roomId, shortId }: Pick<Anchor, "roomId" | "shortId">,
  change: (anchors: Queries["anchor"]) => Promise<T>,
): Promise<T> {
  return context.bus.transact(async (tx) => {
    const room = (await tx.db.room.findUnique({ where: { id: roomId } }))?.name;
    if (room) tx.publish(anchorChanged.entry({ room_name: room, short_id: shortId }));
    return change(tx.db.anchor);
  });
}

export function toAnchorView(row: Anchor): AnchorView {
  return {
    state: row.ledger === null ? "pending" : "anchored",
    transaction: row.hash,
    sha256: row.digest,
    account: row.account,
    network: networkName(row.network),
    envelope: row.envelope,
    ledger: row.ledger,
    anchored_at: row.anchoredAt?.toISOString() ?? null,
    replaces: row.replaces,
  };
}
