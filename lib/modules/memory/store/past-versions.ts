import type { Room } from "@/lib/modules/rooms";
import type { Transaction } from "@/lib/platform/bus/bus";
import type { Context } from "@/lib/platform/context";
import type { Database } from "@/lib/platform/db/database";
import { Prisma, type Tombstone } from "@/lib/platform/db/generated/client";
import { asJson, type Steps } from "@/lib/platform/db/steps";
import { folderOf } from "../key";

const DAY_MS = 24 * 60 * 60 * 1000;

const KEPT = Prisma.raw(`
  room_id, key, id, file, hash, title, header, body, is_object, tags, remark, version,
  created_by, updated_by, created_at, updated_at`);

/** A memory whose row is about to be replaced or deleted. */
export interface Outgoing {
  readonly key: string;
  readonly deletedBy?: string;
}

/**
 * Copies rows into the history, and drops each note's oldest versions past `limit`. The steps of one
 * statement all see the rows as they were before it, so these can go with the step that replaces them.
 */
export function archiveRows(room: Room, outgoing: readonly Outgoing[], limit: number): Steps {
  if (outgoing.length === 0) return {};

  const given = Prisma.sql`json_to_recordset(${asJson(outgoing)}) AS given(key text, "deletedBy" text)`;
  return {
    archived: Prisma.sql`
      INSERT INTO memory_versions (${KEPT}, deleted_by, deleted_at)
      SELECT kept.*, "deletedBy", CASE WHEN "deletedBy" IS NOT NULL THEN now() END
      FROM ${given}, LATERAL (
        SELECT ${KEPT} FROM memories WHERE room_id = ${room.id}::uuid AND key = given.key LIMIT 1
      ) AS kept`,
    pruned: Prisma.sql`
      DELETE FROM memory_versions WHERE serial = ANY (ARRAY(
        SELECT old.serial FROM ${given}, LATERAL (
          SELECT serial FROM memory_versions WHERE room_id = ${room.id}::uuid AND key = given.key
          ORDER BY serial DESC OFFSET ${limit - 1}
        ) AS old
      ))`,
  };
}

export type Grave = Pick<Tombstone, "key" | "hash" | "version" | "movedTo">;

export async function findTombstones(
  db: Database,
  room: Room,
  keys: readonly string[],
): Promise<Map<string, Grave>> {
  if (keys.length === 0) return new Map();

  const found = await db.query<Grave>(Prisma.sql`
    SELECT key, hash, version, moved_to AS "movedTo" FROM tombstones
    WHERE room_id = ${room.id}::uuid AND key = ANY (${keys})`);
  return new Map(found.map((tombstone) => [tombstone.key, tombstone]));
}

export async function bury(tx: Transaction, room: Room, graves: readonly Grave[]): Promise<void> {
  if (graves.length === 0) return;

  const where = { roomId: room.id, key: { in: graves.map(({ key }) => key) } };
  const removedAt = new Date();
  await tx.db.memory.deleteMany({ where });
  await tx.db.tombstone.deleteMany({ where });
  await tx.db.tombstone.createMany({
    data: graves.map((grave) => ({ ...grave, roomId: room.id, removedAt })),
  });
}

/** Gives a memory and its history another key. Its versions follow any that the key has had. */
export async function rekey(
  tx: Transaction,
  { id: roomId }: Room,
  from: string,
  key: string,
  earlierVersions: number,
): Promise<void> {
  const where = { roomId, key: from };
  const version = { increment: earlierVersions };
  await tx.db.memory.updateMany({ where, data: { key, folder: folderOf(key), version } });
  await tx.db.memoryVersion.updateMany({ where, data: { key, version } });
}

/** Ends the history of the notes that were deleted longer ago than the setting allows. */
export async function expireDeleted({ db, settings }: Context): Promise<void> {
  const before = new Date(Date.now() - settings.memory.deleted_days * DAY_MS);
  await db.query(Prisma.sql`
    WITH expired AS (
      DELETE FROM tombstones WHERE removed_at < ${before} RETURNING room_id, key
    ), gone AS (
      SELECT * FROM expired
      WHERE NOT EXISTS (SELECT FROM memories WHERE room_id = expired.room_id AND key = expired.key)
    ), shared AS (
      DELETE FROM shared_versions WHERE (room_id, key) IN (SELECT * FROM gone)
    )
    DELETE FROM memory_versions WHERE (room_id, key) IN (SELECT * FROM gone)`);
}
