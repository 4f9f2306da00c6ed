import { randomUUID } from "node:crypto";
import type { Room } from "@/lib/modules/rooms";
import type { Transaction } from "@/lib/platform/bus/bus";
import { LIMITS } from "@/lib/platform/config/limits";
import { asOneStatement, type Steps } from "@/lib/platform/db/steps";
import type { NewLogEntry } from "@/lib/platform/events";
import type { NoteFile } from "../format/note-file";
import type { CommitPart } from "../hooks";
import { folderOf } from "../key";
import { BY_HAND, memoryChanged, memoryOverwritten, memorySuperseded } from "../memory";
import type { MemoryContext } from "../service";
import { type MemoryRow, readingOf, rowsUnder, upsertMemories } from "./memory-rows";
import { archiveRows, bury, findTombstones, type Grave, rekey } from "./past-versions";
import { findNewSuccessors, updateSuccessors } from "./succession";

export interface MemoryChange {
  readonly key: string;
  /** The index's row until now. */
  readonly previous?: MemoryRow;
  /** Absent when the file is gone. */
  readonly source?: NoteFile;
  /** Absent when the change was found on the disk. */
  readonly author?: string;
  /** For the history: how the version came about, unless by a plain write. */
  readonly remark?: string;
  /** For a new note that the Hall writes: the last version that its key has had. */
  readonly lastVersion?: number;
  /** The author had not read the version that this replaces, which is somebody else's. */
  readonly isUnread?: boolean;
  /** A move is two changes: one that removes the old key, and one that adds the new. */
  readonly movedTo?: string;
  readonly movedFrom?: MemoryRow;
}

interface Revision extends MemoryChange {
  readonly source: NoteFile;
}

/**
 * Brings the rows in line with the files, in one commit with the history and with what the hooks
 * add. Needs the room's lock.
 */
export async function recordChanges(
  context: MemoryContext,
  room: Room,
  changes: readonly MemoryChange[],
): Promise<MemoryRow[]> {
  return (await prepareChanges(context, room, changes))();
}

export type Commit = () => Promise<MemoryRow[]>;

/** The same in two parts, of which the first changes nothing. */
export async function prepareChanges(
  context: MemoryContext,
  room: Room,
  changes: readonly MemoryChange[],
): Promise<Commit> {
  if (changes.length === 0) return async () => [];

  const parts: CommitPart[] = [];
  for (const hook of context.memory.hooks) parts.push((await hook(room, changes)) ?? {});
  const termCounts = new Map(parts.flatMap((part) => [...(part.termCounts ?? [])]));

  const revisions = changes.filter((change): change is Revision => change.source !== undefined);
  const found = revisions.filter(({ previous, author }) => !previous && author === undefined);
  const tombstones = await findTombstones(
    context.db,
    room,
    found.map(({ key }) => key),
  );
  const rows = revisions.map((revision) => ({
    ...toRow(room, revision, tombstones.get(revision.key)),
    termCount: termCounts.get(revision.key) ?? 0,
  }));

  const succession = await followSuccession(context, room, changes, rows);
  const outgoing = changes.flatMap(({ key, previous, source, movedFrom, movedTo, author }) => {
    if (movedTo !== undefined || !(previous ?? movedFrom) || isRereading({ previous, source }))
      return [];
    return { key, deletedBy: source ? undefined : (author ?? BY_HAND) };
  });
  const archive = (some: typeof outgoing): Steps =>
    archiveRows(room, some, context.settings.memory.history_versions);
  // The embedded database answers nobody during a statement, so megabytes go in one note at a time.
  const isBulky =
    rows.length > 1 && rows.reduce((sum, { body }) => sum + body.length, 0) > LIMITS.memoryBytes;

  const steps: Steps = Object.assign(
    isBulky ? {} : archive(outgoing),
    { memory: upsertMemories(isBulky ? rows.map((row) => ({ ...row, body: "" })) : rows) },
    succession.steps,
    ...parts.map((part) => part.steps),
  );
  const entries = [...describeChanges(room, changes, rows), ...succession.entries];
  const isOneStatement =
    rows.length === changes.length && !isBulky && !parts.some((part) => part.inTransaction);

  const inTransaction = async (tx: Transaction): Promise<void> => {
    for (const { key, movedFrom, lastVersion = 0 } of revisions) {
      if (movedFrom) await rekey(tx, room, movedFrom.key, key, lastVersion);
    }
    for (const one of isBulky ? outgoing : [])
      await tx.db.$executeRaw(asOneStatement(archive([one])));
    await tx.db.$executeRaw(asOneStatement(steps));
    for (const { key, body } of isBulky ? rows : []) {
      await tx.db.$executeRaw`
        UPDATE memories SET body = ${body} WHERE room_id = ${room.id}::uuid AND key = ${key}`;
    }
    await bury(tx, room, changes.flatMap(toGrave));
    for (const entry of entries) tx.publish(entry);
    for (const part of parts) await part.inTransaction?.(tx);
  };

  return async () => {
    await (isOneStatement
      ? context.bus.commit(steps, entries)
      : context.bus.transact(inTransaction));

    const keys = [...changes.map(({ key }) => key), ...succession.keys];
    context.db.invalidate(keys.map((key) => rowsUnder(room, key)));
    // The fault itself may quote the file.
    for (const { source } of revisions.filter(({ source }) => source.note.fault)) {
      context.logger.warn(`${room.name}: the frontmatter of ${source.file} is not valid YAML.`);
    }
    for (const part of parts) part.afterCommit?.();
    return rows;
  };
}

/** A row from before history was kept is filled in from its file, which is no new version. */
export function isRereading({ previous, source }: Partial<MemoryChange>): boolean {
  return previous?.header === null && previous.hash === source?.note.hash;
}

/**
 * An edit by hand leaves the frontmatter's version behind, so the index counts on from its own.
 * Frontmatter that is ahead was written by a Hall, and is believed.
 */
function toRow(
  room: Room,
  revision: Revision,
  tombstone: Grave | undefined,
): Omit<MemoryRow, "termCount"> {
  const { key, source, author, movedFrom, lastVersion = 0, previous = movedFrom } = revision;
  const { note } = source;
  if (previous && isRereading(revision)) return { ...previous, ...readingOf(key, source) };

  const last = previous ?? tombstone;
  const isBack = !previous && tombstone?.hash === note.hash;
  const counted = lastVersion + (last?.version ?? 0) + (isBack ? 0 : 1);
  const isBelieved = (note.version ?? 1) >= counted;
  const changedAt = timeOfChange(source, last !== undefined);
  return {
    ...readingOf(key, source),
    id: previous?.id ?? randomUUID(),
    roomId: room.id,
    key,
    folder: folderOf(key),
    supersededBy: previous?.supersededBy ?? null,
    remark: revision.remark ?? (isBack ? "put back" : null),
    version: Math.max(counted, note.version ?? 1),
    createdBy: note.createdBy ?? previous?.createdBy ?? author ?? BY_HAND,
    updatedBy: author ?? (isBelieved ? (note.updatedBy ?? note.createdBy) : undefined) ?? BY_HAND,
    createdAt: note.createdAt ?? previous?.createdAt ?? changedAt,
    updatedAt: (isBelieved ? note.updatedAt : undefined) ?? changedAt,
  };
}

/** A copied file can bring a time from before the last version, or from the future. */
function timeOfChange({ modifiedAt }: NoteFile, hasEarlierVersion: boolean): Date {
  const now = new Date();
  return hasEarlierVersion || modifiedAt > now ? now : modifiedAt;
}

/** A moved note takes its history along, so its old key has no versions to count on from. */
function toGrave({ key, previous, source, movedTo }: MemoryChange): Grave[] {
  if (!previous || source) return [];
  if (movedTo !== undefined) return [{ key, hash: "", version: 0, movedTo }];
  return [{ key, hash: previous.hash, version: previous.version, movedTo: null }];
}

function describeChanges(
  { name: room_name }: Room,
  changes: readonly MemoryChange[],
  rows: readonly MemoryRow[],
): NewLogEntry[] {
  const removed = changes.flatMap(({ key, previous, source, author = BY_HAND, movedTo }) => {
    if (!previous || source) return [];
    const removal = { room_name, key, version: previous.version, updated_by: author };
    return memoryChanged.entry({ ...removal, deleted: true, moved_to: movedTo });
  });

  const reread = new Set(changes.filter(isRereading).map(({ key }) => key));
  const written = rows
    .filter(({ key }) => !reread.has(key))
    .map(({ key, version, updatedBy }) =>
      memoryChanged.entry({ room_name, key, version, updated_by: updatedBy }),
    );

  const overwritten = changes.flatMap(({ key, previous, isUnread, author: by = BY_HAND }) => {
    if (!previous || !isUnread) return [];
    const { version, updatedBy: author } = previous;
    return memoryOverwritten.entry({ room_name, key, version, author, by });
  });
  return [...removed, ...written, ...overwritten];
}

/** Sets each row's successor, and gives what the commit needs for the other notes that are affected. */
async function followSuccession(
  { db, memory }: MemoryContext,
  room: Room,
  changes: readonly MemoryChange[],
  rows: MemoryRow[],
): Promise<{ steps: Steps; entries: NewLogEntry[]; keys: string[] }> {
  const rowByKey = new Map(rows.map((row) => [row.key, row]));
  const claimsOf = (row?: MemoryRow): string =>
    JSON.stringify([row?.names, row?.replacedBy, row?.replaces]);
  if (changes.every(({ key, previous }) => claimsOf(previous) === claimsOf(rowByKey.get(key)))) {
    return { steps: {}, entries: [], keys: [] };
  }

  const removed = changes.filter(({ source }) => !source).map(({ key }) => key);
  const news = await findNewSuccessors(db, room, rows, removed);
  const others = new Map<string, string | null>();
  const entries: NewLogEntry[] = [];
  for (const [key, { before, after }] of news) {
    const row = rowByKey.get(key);
    if (row) row.supersededBy = after;
    else others.set(key, after);

    // A note that arrives superseded never held here.
    const change = changes.find((one) => one.key === (row ? key : after));
    if (before !== null || after === null || !change || isRereading(change)) continue;
    if (row && !change.previous) continue;

    const [successor, author] = [after || null, change.author ?? BY_HAND];
    entries.push(
      memorySuperseded.entry({ room_name: room.name, key, superseded_by: successor, by: author }),
    );
    for (const hook of memory.onSuperseded)
      entries.push(...(await hook(room, { key, successor, author })));
  }

  const steps: Steps = others.size > 0 ? { successors: updateSuccessors(room, others) } : {};
  return { steps, entries, keys: [...others.keys()] };
}
