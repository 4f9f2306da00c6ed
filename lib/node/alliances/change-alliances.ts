import type { Queries } from "@/lib/db/database";
import type { Alliance } from "@/lib/db/generated/client";
import { HallError } from "@/lib/errors/hall-error";
import type { Hall } from "@/lib/runtime/hall";
import { NODE_LIMITS } from "../protocol";
import type { NewAlliance } from "./alliance";
import { newCode } from "./code";
import { findAlliances, requireAlliance, toRow } from "./find-alliance";

export function createAlliance(hall: Hall, fields: NewAlliance): Promise<Alliance> {
  const { id } = fields;
  return withAlliances(hall, async () => {
    const alliances = await findAlliances(hall);
    if (alliances.some((alliance) => alliance.id === id)) {
      throw new HallError("conflict", `There is an alliance "${id}" already. Choose another id.`, {
        code: "alliance_exists",
      });
    }
    if (alliances.length >= NODE_LIMITS.alliances) {
      const detail = `A Hall holds at most ${NODE_LIMITS.alliances} alliances. Remove one first.`;
      throw new HallError("conflict", detail, { code: "too_many_alliances" });
    }
    return commit(hall, id, async (db) => {
      await db.alliance.deleteMany({ where: { id } });
      return db.alliance.create({ data: toRow(fields) });
    });
  });
}

export function dissolveAlliance(hall: Hall, id: string): Promise<void> {
  return changeAlliance(hall, id, async (db) => {
    await db.poolNode.deleteMany({ where: { allianceId: id } });
    await db.alliance.update({ where: { id }, data: { removedAt: new Date() } });
  });
}

export function replaceCode(hall: Hall, id: string): Promise<{ code: string }> {
  return changeAlliance(hall, id, (db) =>
    db.alliance.update({ where: { id }, data: { code: newCode() }, select: { code: true } }),
  );
}

/** Changes an alliance or its pool, which cannot be removed meanwhile, and tells the pages. */
export function changeAlliance<T>(
  hall: Hall,
  id: string,
  change: (db: Queries) => Promise<T>,
): Promise<T> {
  return withAlliances(hall, async () => {
    await requireAlliance(hall, id);
    return commit(hall, id, change);
  });
}

function withAlliances<T>(hall: Hall, work: () => Promise<T>): Promise<T> {
  return hall.db.withLock("alliances", work);
}

function commit<T>(hall: Hall, id: string, change: (db: Queries) => Promise<T>): Promise<T> {
  return hall.bus.transact((tx) => {
    tx.publish({ item: { type: "alliance_changed", alliance: id } });
    return change(tx.db);
  });
}
