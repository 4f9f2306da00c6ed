import type { Room } from "@/lib/modules/rooms";
import type { Database } from "@/lib/platform/db/database";
import { Prisma } from "@/lib/platform/db/generated/client";
import { asJson } from "@/lib/platform/db/steps";
import { textOf } from "../format/note";
import { unstampHeader } from "../format/stamp-header";
import type { MemoryRow } from "../store/memory-rows";

/** One state of a note that both the room and a folder have held. */
export interface SharedVersion {
  readonly key: string;
  readonly digest: string;
}

/** Older ones keep their digest alone, which still tells an old checkout from a new edit. */
const TEXTS_KEPT = 10;

/** A note as it is exported. */
export function sharedText({
  key,
  header,
  body,
}: Pick<MemoryRow, "key" | "header" | "body">): string {
  return textOf({ header: unstampHeader(header ?? "", key), body });
}

/**
 * For each note, the last state that the room and this folder had in common. A folder's lineage
 * travels with its notes through git, so another branch or an old checkout has its own answer.
 */
export async function findBases(
  db: Database,
  room: Room,
  known: ReadonlySet<string>,
  keys?: readonly string[],
): Promise<Map<string, string>> {
  const versions = await db.query<SharedVersion>(Prisma.sql`
    SELECT key, digest FROM shared_versions
    WHERE room_id = ${room.id}::uuid ${keys ? Prisma.sql`AND key = ANY (${keys}::text[])` : Prisma.empty}
    ORDER BY serial`);
  return new Map(
    versions.filter(({ digest }) => known.has(digest)).map(({ key, digest }) => [key, digest]),
  );
}

/** Undefined where it is too old, or was purged. */
export async function readSharedText(
  db: Database,
  room: Room,
  { key, digest }: SharedVersion,
): Promise<string | undefined> {
  const found = await db.prisma.sharedVersion.findFirst({
    where: { roomId: room.id, key, digest },
  });
  return found?.text || undefined;
}

export async function recordShared(
  db: Database,
  room: Room,
  versions: readonly (SharedVersion & { text: string })[],
): Promise<void> {
  if (versions.length === 0) return;

  const inRoom = Prisma.sql`room_id = ${room.id}::uuid`;
  await db.query(Prisma.sql`
    WITH given AS (
      SELECT * FROM json_to_recordset(${asJson(versions)}) AS given(key text, digest text, text text)
    ), repeated AS (
      DELETE FROM shared_versions
      WHERE ${inRoom} AND (key, digest) IN (SELECT key, digest FROM given)
    ), aged AS (
      UPDATE shared_versions SET text = '' WHERE text <> '' AND serial = ANY (ARRAY(
        SELECT old.serial FROM given, LATERAL (
          SELECT serial FROM shared_versions
          WHERE ${inRoom} AND key = given.key AND digest <> given.digest
          ORDER BY serial DESC OFFSET ${TEXTS_KEPT - 1}
        ) AS old
      ))
    )
    INSERT INTO shared_versions (room_id, key, digest, text) SELECT ${room.id}::uuid, * FROM given`);
}
