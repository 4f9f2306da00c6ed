import type { Queries } from "@/lib/db/database";
import type { Anchor } from "@/lib/db/generated/client";
import type { Hall } from "@/lib/runtime/hall";
import type { AnchorView } from "./anchor";
import type { Episode } from "./episode";
import { networkName } from "./network";

/** The latest on the network that the Hall is set to. */
export function findAnchor(hall: Hall, { room, shortId }: Episode): Promise<Anchor | null> {
  return hall.db.prisma.anchor.findFirst({
    where: { roomId: room.id, shortId, network: hall.settings.stellar.network_passphrase },
    orderBy: { createdAt: "desc" },
  });
}

/** Commits a change to one anchor, and tells the pages of its room. */
export function changeAnchor<T>(
  hall: Hall,
  { roomId, shortId }: Pick<Anchor, "roomId" | "shortId">,
  change: (anchors: Queries["anchor"]) => Promise<T>,
): Promise<T> {
  return hall.bus.transact(async (tx) => {
    const room = (await tx.db.room.findUnique({ where: { id: roomId } }))?.name;
    const item = { type: "anchor_changed", room_name: room, short_id: shortId };
    if (room) tx.publish({ room, item });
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
    ledger: row.ledger,
    anchored_at: row.anchoredAt?.toISOString() ?? null,
    replaces: row.replaces,
  };
}
