import { LRUCache } from "lru-cache";
import type { MemoryRow } from "@/lib/modules/memory";
import { nameOf } from "@/lib/modules/memory/contract";
import type { Room } from "@/lib/modules/rooms";
import type { Context } from "@/lib/platform/context";
import type { Queries } from "@/lib/platform/db/database";
import { type PlanIndex, Prisma } from "@/lib/platform/db/generated/client";
import { findTasks, readInTurns } from "../format/checklist";
import { assignUids } from "../identity/assign-uids";
import { RemovedTasks } from "../identity/removed-tasks";
import { buildOutline, idOf, type IndexedFile, type Outline } from "../outline";
import { TITLE_SLUG } from "../plan";

type IndexRow = Omit<PlanIndex, "roomId">;

/** Each room's latest outline, with the index rows that it was made from. */
const outlines = new LRUCache<string, { rows: readonly IndexRow[]; outline: Outline }>({ max: 64 });

/** The outline of the plan files that the index describes, and the files that it does not. */
export async function readOutline(
  { db }: Context,
  room: Room,
  memories: readonly MemoryRow[],
): Promise<{ outline: Outline; unindexed: MemoryRow[] }> {
  const all = await db.cached(["plan_indexes"], `plan index ${room.id}`, () =>
    db.query<IndexRow>(Prisma.sql`
      SELECT slug, hash, uids FROM plan_indexes WHERE room_id = ${room.id} ORDER BY slug`),
  );
  const bySlug = new Map(all.map((row) => [row.slug, row]));

  const indexed: (IndexRow & { body: string })[] = [];
  const unindexed: MemoryRow[] = [];
  for (const memory of memories.filter(({ key }) => nameOf(key) !== TITLE_SLUG)) {
    const row = bySlug.get(nameOf(memory.key));
    if (row?.hash === memory.hash) indexed.push({ ...row, body: memory.body });
    else unindexed.push(memory);
  }

  const kept = outlines.get(room.id);
  if (kept && isSame(kept.rows, indexed)) return { outline: kept.outline, unindexed };

  for (const { body } of [...indexed, ...unindexed]) await readInTurns(body);
  const files = indexed.map((row) => ({ ...row, uids: row.uids.split(" ").filter(Boolean) }));
  // A release that reads more kinds of box finds more tasks than the one that made the index.
  const isOutdated = ({ body, uids }: IndexedFile): boolean =>
    findTasks(body).length !== uids.length;
  const outdated = new Set(files.filter(isOutdated).map(({ slug }) => slug));
  const outline = buildOutline(files.filter(({ slug }) => !outdated.has(slug)));
  if (outdated.size === 0) outlines.set(room.id, { rows: indexed, outline });
  unindexed.push(...memories.filter(({ key }) => outdated.has(nameOf(key))));
  return { outline, unindexed };
}

function isSame(kept: readonly IndexRow[], rows: readonly IndexRow[]): boolean {
  return (
    kept.length === rows.length &&
    rows.every((row) => {
      const other = kept.find(({ slug }) => slug === row.slug);
      return other?.hash === row.hash && other.uids === row.uids;
    })
  );
}

/**
 * Writes the index of the files in `hashes`, and drops it for those that the outline lacks.
 * `hashes` has each file's version by its slug.
 */
export async function saveIndex(
  db: Queries,
  room: Room,
  outline: Outline,
  hashes: ReadonlyMap<string, string | undefined>,
): Promise<void> {
  const kept = outlines.get(room.id)?.rows ?? [];
  const rows: IndexRow[] = [];
  for (const { slug, uids } of outline.files) {
    const hash = hashes.get(slug) ?? kept.find((row) => row.slug === slug)?.hash ?? "";
    rows.push({ slug, hash, uids: uids.join(" ") });
  }
  for (const [slug, hash] of hashes) {
    const row = hash === undefined ? undefined : rows.find((each) => each.slug === slug);
    await (row
      ? db.$executeRaw`
          INSERT INTO plan_indexes (room_id, slug, hash, uids)
          VALUES (${room.id}::uuid, ${slug}, ${row.hash}, ${row.uids})
          ON CONFLICT (room_id, slug) DO UPDATE SET hash = excluded.hash, uids = excluded.uids`
      : db.planIndex.deleteMany({ where: { roomId: room.id, slug } }));
  }
  // If the transaction fails, these rows match no index and the outline is made again.
  outlines.set(room.id, { rows, outline });
}

/** Gives uids to files that were indexed before tasks had any. Needs the room's lock. */
export async function completeOutline(
  context: Context,
  room: Room,
  memories: readonly MemoryRow[],
): Promise<Outline> {
  const { outline: partial, unindexed } = await readOutline(context, room, memories);
  if (unindexed.length === 0) return partial;

  const added = unindexed.map(({ key, body, hash }) => ({ slug: nameOf(key), body, hash }));
  const { files, removed } = await assignUids(partial, [...partial.files, ...added], () =>
    RemovedTasks.read(context.db.prisma, room),
  );
  const outline = buildOutline(files);

  await context.bus.transact(async ({ db }) => {
    await saveIndex(db, room, outline, new Map(added.map(({ slug, hash }) => [slug, hash])));
    await removed?.save(db);
    for (const { id, slug, line } of await db.claim.findMany({ where: { roomId: room.id } })) {
      const task = outline.tasks.find((each) => each.slug === slug && each.item.line === line);
      if (!task || !added.some((file) => file.slug === slug)) continue;
      await db.claim.update({ where: { id }, data: { uid: task.uid, claimedAs: idOf(task) } });
    }
  });
  return outline;
}
