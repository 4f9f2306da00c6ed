import { randomUUID } from "node:crypto";
import type { Tombstone } from "@/lib/db/generated/client";
import type { Room } from "@/lib/rooms/find-room";
import type { TermCounts } from "@/lib/search/postings";
import { BY_HAND } from "./author";
import { folderOf } from "./key";
import type { MemoryRow } from "./memory-rows";
import type { NoteFile } from "./note-file";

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
  readonly terms: TermCounts;
}

/**
 * An edit by hand leaves the frontmatter's version behind, so the index counts on from its own.
 * Frontmatter that is ahead was written by a Hall, and is believed.
 */
export function toRow(
  room: Room,
  { key, previous, source, author, terms }: Revision,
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
    termCount: terms.total,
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
