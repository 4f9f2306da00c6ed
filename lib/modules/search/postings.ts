import type { CommitPart, MemoryChange, Note } from "@/lib/modules/memory";
import type { Room } from "@/lib/modules/rooms";
import { Prisma } from "@/lib/platform/db/generated/client";
import { asJson, type Steps } from "@/lib/platform/db/steps";
import { searchedBody } from "./passages";
import { tokenize } from "./tokenize";

export interface TermCounts {
  readonly frequencies: ReadonlyMap<string, number>;
  /** The note's length, for BM25. */
  readonly total: number;
}

interface CountedMemory {
  readonly key: string;
  readonly terms: TermCounts;
}

/** A memory is found by its key, title, tags and other frontmatter as well as its body. */
export function countTerms(key: string, { title, tags, description, body }: Note): TermCounts {
  const frequencies = new Map<string, number>();
  let total = 0;
  const text = [key, title, ...tags, description, searchedBody(key, body)].join("\n");
  for (const { term, isPair } of tokenize(text)) {
    frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
    if (!isPair) total += 1;
  }
  return { frequencies, total };
}

/** They follow a step named `memory`, which gives the `serial` and `key` of each. */
export function replacePostings(room: Room, memories: readonly CountedMemory[]): Steps {
  const notes = memories.map(({ key, terms }) => ({
    key,
    total: terms.total,
    frequencies: Object.fromEntries(terms.frequencies),
  }));
  return {
    old_postings: Prisma.sql`
      DELETE FROM postings WHERE serial = ANY (ARRAY(SELECT serial FROM memory)) RETURNING 1`,
    // Steps run in no fixed order, so this one counts the old postings to have them gone first.
    new_postings: Prisma.sql`
      INSERT INTO postings (room_id, term, serial, frequency, term_count)
      SELECT ${room.id}::uuid, posting.key, memory.serial, posting.value::int, note.total
      FROM json_to_recordset(${asJson(notes)}) AS note(key text, total int, frequencies json)
        JOIN memory USING (key),
        json_each_text(note.frequencies) AS posting
      WHERE (SELECT count(*) FROM old_postings) >= 0`,
  };
}

/** Search's part in a commit of memory. */
export function indexWords(room: Room, changes: readonly MemoryChange[]): CommitPart {
  const counted = changes.flatMap(({ key, source }) =>
    source ? { key, terms: countTerms(key, source.note) } : [],
  );
  return {
    steps: replacePostings(room, counted),
    termCounts: new Map(counted.map(({ key, terms }) => [key, terms.total])),
  };
}
