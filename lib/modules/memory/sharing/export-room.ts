import { setImmediate } from "node:timers/promises";
import type { Room } from "@/lib/modules/rooms";
import { LIMITS } from "@/lib/platform/config/limits";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import { digestOf, digestOfRemoval } from "@/lib/platform/text/note-digest";
import type { MemoryContext } from "../service";
import { type exportRoom, isShared } from "./operations";
import { findBases, recordShared, sharedText } from "./shared-versions";

type Answer = OutputOf<typeof exportRoom>;

const NOTES_PER_STEP = 100;
const MAX_ANSWER_LENGTH = 4 * LIMITS.memoryBytes;

/** A file is replaced or removed only where the room has seen what it holds. */
export async function planExport(
  context: MemoryContext,
  room: Room,
  request: ParsedInputOf<typeof exportRoom>,
  author: string,
): Promise<Answer> {
  await context.memory.follow(room).catchUp();
  for (const prepare of context.memory.beforeExport) await prepare(room, author);

  const held = new Map(request.held.map(({ key, digest }) => [key, digest]));
  // A folder that has been emptied starts afresh, and is not taken for the deletion of every note.
  const known = new Set(held.size > 0 ? [...request.lineage, ...held.values()] : []);
  const bases = await findBases(context.db, room, known);
  const answer: Answer = { write: [], remove: [], unchanged: [], unmerged: [], has_more: false };
  let length = 0;

  for await (const notes of readNotes(context, room)) {
    const shared = [];
    for (const note of notes) {
      const { key, digest, text } = note;
      const [theirs, base] = [held.get(key), bases.get(key)];
      held.delete(key);

      if (theirs === digest) {
        answer.unchanged.push(key);
        if (base !== digest) shared.push(note);
      } else if (theirs !== base && (theirs !== undefined || base === digest)) {
        answer.unmerged.push(key);
      } else if (length > MAX_ANSWER_LENGTH) {
        answer.has_more = true;
      } else {
        answer.write.push({ key, text });
        shared.push(note);
        length += text.length;
      }
    }
    await recordShared(context.db, room, shared);
  }

  for (const [key, digest] of held) {
    if (isShared(key)) answer[bases.get(key) === digest ? "remove" : "unmerged"].push(key);
  }
  const removals = answer.remove.map((key) => ({ key, digest: digestOfRemoval(key), text: "" }));
  await recordShared(context.db, room, removals);
  return answer;
}

async function* readNotes(
  { db }: MemoryContext,
  room: Room,
): AsyncGenerator<{ key: string; text: string; digest: string }[]> {
  for (let after: string | undefined = ""; after !== undefined; await setImmediate()) {
    const rows: { key: string; header: string | null; body: string }[] =
      await db.prisma.memory.findMany({
        where: { roomId: room.id, key: { gt: after } },
        select: { key: true, header: true, body: true },
        orderBy: { key: "asc" },
        take: NOTES_PER_STEP,
      });
    yield rows
      .filter(({ key }) => isShared(key))
      .map((row) => ({ key: row.key, text: sharedText(row) }))
      .map((note) => ({ ...note, digest: digestOf(note.key, note.text) }));
    after = rows[NOTES_PER_STEP - 1]?.key;
  }
}
