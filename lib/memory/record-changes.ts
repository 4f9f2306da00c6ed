import type { Transaction } from "@/lib/bus/bus";
import type { NewLogEntry } from "@/lib/bus/log-entry";
import type { Tombstone } from "@/lib/db/generated/client";
import { asOneStatement } from "@/lib/db/steps";
import { announcePlan } from "@/lib/plan/announce-plan";
import { compareTasks } from "@/lib/plan/compare-tasks";
import { followClaims } from "@/lib/plan/follow-claims";
import { slugOfKey, type TaskChange, TITLE_SLUG } from "@/lib/plan/plan";
import type { PlanEdit } from "@/lib/plan/trace-tasks";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { countTerms, replacePostings } from "@/lib/search/postings";
import { BY_HAND } from "./author";
import { type MemoryRow, rowsUnder, upsertMemories } from "./memory-rows";
import { type MemoryChange, type Revision, toRow } from "./revision";

/** Brings rows, postings and claims in line with files, and publishes it. Needs the room's lock. */
export async function recordChanges(
  hall: Hall,
  room: Room,
  changes: readonly MemoryChange[],
): Promise<MemoryRow[]> {
  if (changes.length === 0) return [];
  const revisions = changes.flatMap(({ source, ...change }) =>
    source ? { ...change, source, terms: countTerms(change.key, source.note) } : [],
  );
  const tombstones = await findTombstones(hall, room, revisions);
  const rows = revisions.map((revision) => toRow(room, revision, tombstones.get(revision.key)));
  const steps = { memory: upsertMemories(rows), ...replacePostings(room, revisions) };
  const entries = rows.map((row) => toEntry(room, row));
  const planEdits = findPlanEdits(changes);

  if (rows.length === changes.length && planEdits.length === 0) {
    await hall.bus.commit(steps, entries);
  } else {
    await hall.bus.transact(async (tx) => {
      await recordRemovals(tx, room, changes);
      await tx.db.$executeRaw(asOneStatement(steps));
      for (const entry of entries) tx.publish(entry);
      await recordPlanEdits(tx, room, planEdits);
    });
  }
  hall.db.forget(changes.map(({ key }) => rowsUnder(room, key)));

  // The warning itself may quote the file.
  for (const { file } of rows.filter(({ warning }) => warning)) {
    hall.logger.warn(`${room.name}: the frontmatter of ${file} is not valid YAML.`);
  }
  hall.search.noticeChanges(changes.length);
  return rows;
}

async function recordRemovals(
  tx: Transaction,
  room: Room,
  changes: readonly MemoryChange[],
): Promise<void> {
  const removals = changes.flatMap(({ source, previous, author = BY_HAND }) =>
    previous && !source ? { ...previous, updatedBy: author } : [],
  );
  if (removals.length === 0) return;

  const where = { roomId: room.id, key: { in: removals.map(({ key }) => key) } };
  const removedAt = new Date();
  await tx.db.memory.deleteMany({ where });
  await tx.db.tombstone.deleteMany({ where });
  await tx.db.tombstone.createMany({
    data: removals.map(({ roomId, key, hash, version }) => ({
      roomId,
      key,
      hash,
      version,
      removedAt,
    })),
  });
  for (const row of removals) tx.publish(toEntry(room, row, { deleted: true }));
}

async function findTombstones(
  hall: Hall,
  room: Room,
  revisions: readonly Revision[],
): Promise<Map<string, Tombstone>> {
  const keys = revisions.filter((r) => !r.previous && r.author === undefined).map((r) => r.key);
  if (keys.length === 0) return new Map();
  const where = { roomId: room.id, key: { in: keys } };
  const found = await hall.db.prisma.tombstone.findMany({ where });
  return new Map(found.map((tombstone) => [tombstone.key, tombstone]));
}

type ComparedEdit = PlanEdit & { readonly tasks: readonly TaskChange[] };

function findPlanEdits(changes: readonly MemoryChange[]): ComparedEdit[] {
  return changes.flatMap(({ key, previous, source, author = BY_HAND }) => {
    const slug = slugOfKey(key);
    if (!slug) return [];
    const edit = { slug, before: previous?.body ?? "", after: source?.note.body ?? "" };
    return { ...edit, tasks: slug === TITLE_SLUG ? [] : compareTasks(edit, author) };
  });
}

async function recordPlanEdits(
  tx: Transaction,
  room: Room,
  edits: readonly ComparedEdit[],
): Promise<void> {
  if (edits.length === 0) return;
  await followClaims(tx.db, room, edits);
  announcePlan(
    tx,
    room,
    edits.flatMap(({ tasks }) => tasks),
  );
}

function toEntry(room: Room, row: MemoryRow, extra?: { deleted: true }): NewLogEntry {
  const { key, version, updatedBy } = row;
  const change = { type: "memory_changed", room_name: room.name, key, version };
  return { room: room.name, item: { ...change, updated_by: updatedBy, ...extra } };
}
