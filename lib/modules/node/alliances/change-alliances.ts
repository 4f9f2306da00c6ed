import { limitTries, type TryLimit } from "@/lib/modules/access";
import type { Queries } from "@/lib/platform/db/database";
import type { Alliance } from "@/lib/platform/db/generated/client";
import { sha256 } from "@/lib/platform/crypto/secrets";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import type { NodeContext } from "../handlers";
import { NODE_LIMITS } from "../protocol";
import { allianceChanged, endedAlliance, type NewAlliance } from "./alliance";
import { isSameCode, newCode } from "./code";
import { findAlliances, isLive, requireAlliance, toRow } from "./find-alliance";

export function createAlliance(context: NodeContext, fields: NewAlliance): Promise<Alliance> {
  const { id, ends_at } = fields;
  if (ends_at !== undefined && Date.parse(ends_at) <= Date.now()) {
    const detail = "ends_at: must be in the future, or nobody could join.";
    throw new HallError("invalid", detail, { fields: ["ends_at"] });
  }
  return withAlliances(context, async () => {
    const alliances = await findAlliances(context);
    if (alliances.some((alliance) => alliance.id === id)) {
      throw new HallError("conflict", `There is an alliance "${id}" already. Choose another id.`, {
        code: "alliance_exists",
      });
    }
    if (alliances.length >= NODE_LIMITS.alliances) {
      const detail = `A Hall holds at most ${NODE_LIMITS.alliances} alliances. Remove one first.`;
      throw new HallError("conflict", detail, { code: "too_many_alliances" });
    }
    return commit(context, id, async (db) => {
      await db.alliance.deleteMany({ where: { id } });
      return db.alliance.create({ data: toRow(fields) });
    });
  });
}

export function dissolveAlliance(context: NodeContext, id: string): Promise<void> {
  return changeAlliance(context, id, async (db) => {
    await db.poolNode.deleteMany({ where: { allianceId: id } });
    await db.alliance.update({ where: { id }, data: { removedAt: new Date() } });
  });
}

export function replaceCode(context: NodeContext, id: string): Promise<{ code: string }> {
  return changeAlliance(context, id, (db) =>
    db.alliance.update({ where: { id }, data: { code: newCode() }, select: { code: true } }),
  );
}

/** Changes an alliance or its pool, which cannot be removed meanwhile, and tells the pages. */
export function changeAlliance<T>(
  context: NodeContext,
  id: string,
  change: (db: Queries) => Promise<T>,
): Promise<T> {
  return withAlliances(context, async () => {
    await requireAlliance(context, id);
    return commit(context, id, change);
  });
}

function withAlliances<T>(context: NodeContext, work: () => Promise<T>): Promise<T> {
  return context.db.withLock("alliances", work);
}

function commit<T>(
  context: NodeContext,
  id: string,
  change: (db: Queries) => Promise<T>,
): Promise<T> {
  return context.bus.transact((tx) => {
    tx.publish(allianceChanged.entry({ alliance: id }));
    return change(tx.db);
  });
}

/** One count for every alliance and route. The window is short, since a venue shares one address. */
const TRIES: TryLimit = { secret: "check-in code", wrongTries: 10, windowS: 60 };

export async function checkIn(
  context: NodeContext,
  id: string,
  code: string,
  caller: Caller,
): Promise<Alliance> {
  const alliance = await requireAlliance(context, id);
  if (!isLive(alliance)) throw endedAlliance(alliance.name);

  const limit = { ...TRIES, sharedValue: sha256(alliance.code).slice(0, 16) };
  const admitted = await limitTries(context, limit, caller, async () =>
    isSameCode(code, alliance.code) ? alliance : undefined,
  );
  if (admitted) return admitted;
  throw new HallError(
    "forbidden",
    `That is not the check-in code of ${alliance.name}. Ask the Hall's owner for it.`,
    { code: "wrong_code" },
  );
}
