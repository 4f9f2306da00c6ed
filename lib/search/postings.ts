import type { Queries } from "@/lib/db/database";
import type { Note } from "@/lib/memory/note";
import type { Room } from "@/lib/rooms/find-room";
import { tokenize } from "./tokenize";

export interface TermCounts {
  readonly frequencies: ReadonlyMap<string, number>;
  /** The note's length, for BM25. */
  readonly total: number;
}

interface CountedMemory {
  readonly row: { readonly serial: number };
  readonly terms: TermCounts;
  readonly isNew: boolean;
}

/** A memory is found by its key, title, tags and other frontmatter as well as its body. */
export function countTerms(key: string, { title, tags, description, body }: Note): TermCounts {
  const frequencies = new Map<string, number>();
  let total = 0;
  for (const { term, isPair } of tokenize([key, title, ...tags, description, body].join("\n"))) {
    frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
    if (!isPair) total += 1;
  }
  return { frequencies, total };
}

export async function replacePostings(
  db: Queries,
  room: Room,
  memories: readonly CountedMemory[],
): Promise<void> {
  const revised = memories.filter(({ isNew }) => !isNew).map(({ row }) => row.serial);
  if (revised.length > 0) await db.posting.deleteMany({ where: { serial: { in: revised } } });
  if (memories.length === 0) return;

  const notes = memories.map(({ row, terms }) => ({
    serial: row.serial,
    total: terms.total,
    frequencies: Object.fromEntries(terms.frequencies),
  }));
  await db.$executeRaw`
    INSERT INTO postings (room_id, term, serial, frequency, term_count)
    SELECT ${room.id}::uuid, posting.key, note.serial, posting.value::int, note.total
    FROM json_to_recordset(${JSON.stringify(notes)}::text::json)
           AS note(serial int, total int, frequencies json),
         json_each_text(note.frequencies) AS posting`;
}
