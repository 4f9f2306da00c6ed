import { randomUUID } from "node:crypto";
import type { Room } from "@/lib/modules/rooms";
import type { Transaction } from "@/lib/platform/bus/bus";
import type { Tombstone } from "@/lib/platform/db/generated/client";
import { asOneStatement, type Steps } from "@/lib/platform/db/steps";
import type { NewLogEntry } from "@/lib/platform/events";
import type { NoteFile } from "../format/note-file";
import type { CommitPart } from "../hooks";
import { folderOf } from "../key";
import { BY_HAND, memoryChanged } from "../memory";
import type { MemoryContext } from "../service";
import { type MemoryRow, rowsUnder, upsertMemories } from "./memory-rows";

/** Brings the rows in line with the files, in one commit with what the hooks add. Needs the room's lock. */
export async function recordChanges(
  context: MemoryContext,
  room: Room,
  changes: readonly MemoryChange[],
): Promise<MemoryRow[]> {
  if (changes.length === 0) return [];
  const parts: CommitPart[] = [];
  for (const hook of context.memory.hooks) parts.push((await hook(room, changes)) ?? {});

  const termCounts = new Map(parts.flatMap((part) => [...(part.termCounts ?? [])]));
  const revisions = changes.flatMap(({ source, ...change }) =>
    source ? { ...change, source, termCount: termCounts.get(change.key) ?? 0 } : [],
  );
  const tombstones = await findTombstones(context, room, revisions);
  const rows = revisions.map((revision) => toRow(room, revision, tombstones.get(revision.key)));
  const steps: Steps = Object.assign(
    { memory: upsertMemories(rows) },
    ...parts.map((part) => part.steps),
  );
  const entries = rows.map((row) => toEntry(room, row));

  if (rows.length === changes.length && !parts.some((part) => part.inTransaction)) {
    await context.bus.commit(steps, entries);
  } else {
    await context.bus.transact(async (tx) => {
      await recordRemovals(tx, room, changes);
      await tx.db.$executeRaw(asOneStatement(steps));
      for (const entry of entries) tx.publish(entry);
      for (const part of parts) await part.inTransaction?.(tx);
    });
  }
  context.db.invalidate(changes.map(({ key }) => rowsUnder(room, key)));

  // The warning itself may quote the file.
  for (const { file } of rows.filter(({ warning }) => warning)) {
    context.logger.warn(`${room.name}: the frontmatter of ${file} is not valid YAML.`);
  }
  for (const part of parts) part.afterCommit?.();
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
  context: MemoryContext,
  room: Room,
  revisions: readonly Revision[],
): Promise<Map<string, Tombstone>> {
  const keys = revisions.filter((r) => !r.previous && r.author === undefined).map((r) => r.key);
  if (keys.length === 0) return new Map();
  const where = { roomId: room.id, key: { in: keys } };
  const found = await context.db.prisma.tombstone.findMany({ where });
  return new Map(found.map((tombstone) => [tombstone.key, tombstone]));
}

function toEntry(room: Room, row: MemoryRow, extra?: { deleted: true }): NewLogEntry {
  const { key, version, updatedBy } = row;
  return memoryChanged.entry({
    room_name: room.name,
    key,
    version,
    updated_by: updatedBy,
    ...extra,
  });
}

export interface MemoryChange {
  readonly key: string;
  /** The index's row until now. */
  readonly previous?: MemoryRow;
  /** Absent when the file is gone. */
  readonly source?: NoteFile;
  /** Absent when the change was found on the disk. */
  readonly author?: string;
}

export interface Revision extends MemoryChange {
  readonly source: NoteFile;
  readonly termCount: number;
}

/**
 * An edit by hand leaves the frontmatter's version behind, so the index counts on from its own.
 * Frontmatter that is ahead was written by a Hall, and is believed.
 */
function toRow(
  room: Room,
  { key, previous, source, author, termCount }: Revision,
  tombstone: Tombstone | undefined,
): MemoryRow {
  const { note, file, stamp } = source;
  const last = previous ?? tombstone;
  const counted = last ? last.version + (last.hash === note.hash ? 0 : 1) : 1;
  const isBelieved = (note.version ?? 1) >= counted;
  const changedAt = timeOfChange(source, previous);

  return {
    id: previous?.id ?? randomUUID(),
    roomId: room.id,
    key,
    folder: folderOf(key),
    file,
    stamp,
    hash: note.hash,
    title: note.title ?? null,
    body: note.body.toWellFormed(),
    isObject: note.isObject,
    tags: [...note.tags],
    warning: note.fault ? describeFault(file, note.fault).toWellFormed() : null,
    version: Math.max(counted, note.version ?? 1),
    createdBy: note.createdBy ?? previous?.createdBy ?? author ?? BY_HAND,
    updatedBy: author ?? (isBelieved ? (note.updatedBy ?? note.createdBy) : undefined) ?? BY_HAND,
    createdAt: note.createdAt ?? previous?.createdAt ?? changedAt,
    updatedAt: (isBelieved ? note.updatedAt : undefined) ?? changedAt,
    termCount,
  };
}

/** A copied file can bring a time from before the last version, or from the future. */
function timeOfChange({ modifiedAt }: NoteFile, previous: MemoryRow | undefined): Date {
  const now = new Date();
  return previous || modifiedAt > now ? now : modifiedAt;
}

function describeFault(file: string, fault: string): string {
  return `The frontmatter of ${file} is not valid YAML: ${fault}. The file is indexed by its text.`;
}
