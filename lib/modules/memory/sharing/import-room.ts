import type { Room } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { ParsedInputOf } from "@/lib/platform/operations/define";
import { withUnixLineEnds } from "@/lib/platform/text/encoding";
import { digestOf } from "@/lib/platform/text/note-digest";
import { splitFrontmatter } from "../format/frontmatter";
import { parseNote } from "../format/note";
import { stampHeader } from "../format/stamp-header";
import type { MemoryContext } from "../service";
import { recordChanges } from "../store/record-changes";
import { removeFile } from "../store/replace-files";
import {
  type Destination,
  encodeFile,
  explainingStorageErrors,
  openDestinations,
  saveFiles,
} from "../store/save-files";
import { syncFiles, withMemoryFiles } from "../store/sync-files";
import { mergeNotes } from "./merge-notes";
import { type ImportReport, type importRoom, isShared } from "./operations";
import { findBases, readSharedText, recordShared, sharedText } from "./shared-versions";

interface Incoming {
  readonly key: string;
  readonly text: string;
  readonly digest: string;
  /** The digest of the last state that the room and the folder had in common. */
  readonly base?: string;
}

type Outcome = "added" | "updated" | "merged" | "conflicts";

/** Each note is merged by itself, so one that cannot be written holds up no other. */
export async function mergeImport(
  context: MemoryContext,
  room: Room,
  { notes, lineage, all_keys }: ParsedInputOf<typeof importRoom>,
  author: string,
): Promise<ImportReport> {
  const incoming = notes
    .filter(({ key }) => isShared(key))
    .map(({ key, text }) => ({ key, text: withUnixLineEnds(text) }))
    .map((note) => ({ ...note, digest: digestOf(note.key, note.text) }));
  const known = new Set([...lineage, ...incoming.map(({ digest }) => digest)]);
  const keys = all_keys ? undefined : incoming.map(({ key }) => key);
  const bases = await findBases(context.db, room, known, keys);
  const report: ImportReport = {
    added: [],
    updated: [],
    merged: [],
    conflicts: [],
    deleted: [],
    skipped: [],
  };

  // First, since a note that was renamed in case alone clashes with its old self.
  const present = new Set(all_keys);
  for (const [key, base] of all_keys?.length ? bases : []) {
    if (present.has(key)) continue;
    if (await removeIfUnchanged(context, room, key, base, author)) report.deleted.push(key);
  }

  for (const note of incoming) {
    const base = bases.get(note.key);
    if (base === note.digest) continue;

    try {
      const outcome = await importNote(context, room, { ...note, base }, author);
      if (outcome) report[outcome].push(note.key);
    } catch (error) {
      if (!(error instanceof HallError) || error.status >= 500) throw error;
      report.skipped.push({ key: note.key, reason: error.message });
    }
  }
  return report;
}

function importNote(
  context: MemoryContext,
  room: Room,
  incoming: Incoming,
  author: string,
): Promise<Outcome | undefined> {
  return withMemoryFiles(context, room, async () => {
    const [destination] = await openDestinations(context, room, [{ key: incoming.key }]);
    const merge = destination && (await decide(context, room, destination, incoming));
    if (merge) {
      const remark =
        merge.outcome === "added" || merge.outcome === "updated"
          ? "imported"
          : "merged with an import";
      const bytes = encodeFile(destination, restamp(destination, merge.text, author));
      await saveFiles(context, room, [{ ...destination, author, remark, bytes }]);
    }
    await recordShared(context.db, room, [incoming]);
    return merge?.outcome;
  });
}

async function decide(
  { db }: MemoryContext,
  room: Room,
  { key, current }: Destination,
  { text, digest, base }: Incoming,
): Promise<{ text: string; outcome: Outcome } | undefined> {
  const judge = (merged: string, outcome: Outcome): { text: string; outcome: Outcome } => ({
    text: merged,
    outcome: parseNote(merged).hasConflict ? "conflicts" : outcome,
  });
  if (!current) return judge(text, "added");

  const ours = sharedText(current.row);
  const ownDigest = digestOf(key, ours);
  if (ownDigest === digest) return undefined;
  if (ownDigest === base) return judge(text, "updated");

  const baseText = base && (await readSharedText(db, room, { key, digest: base }));
  const merged = mergeNotes(baseText, ours, text);
  return digestOf(key, merged) === ownDigest ? undefined : judge(merged, "merged");
}

/** Puts back what an export leaves out. A file that no Hall has written stays as it is. */
function restamp(
  { key, current, lastVersion = 0 }: Destination,
  text: string,
  author: string,
): string {
  const parts = splitFrontmatter(text);
  if (!["key", "created_by", "created_at"].every((name) => parts.fields.has(name))) return text;

  const now = new Date();
  const version = (current?.row.version ?? lastVersion) + 1;
  const isObject = parts.fields.get("value_type") === "json";
  return stampHeader(parts, { key, version, createdAt: now, author, now, isObject }) + parts.body;
}

/** A note that the room has changed since stays. One that goes can be restored from its history. */
function removeIfUnchanged(
  context: MemoryContext,
  room: Room,
  key: string,
  base: string,
  author: string,
): Promise<boolean> {
  return withMemoryFiles(context, room, async () => {
    const row = (await syncFiles(context, room, [{ key }])).current.get(key)?.row;
    if (!row || digestOf(key, sharedText(row)) !== base) return false;

    await explainingStorageErrors(room, removeFile(room.dir, row.file));
    await recordChanges(context, room, [{ key, previous: row, author }]);
    // If it is restored, it is a new note to every folder, and the next import leaves it alone.
    await context.db.prisma.sharedVersion.deleteMany({ where: { roomId: room.id, key } });
    return true;
  });
}
