import type { CommitPart, MemoryChange, Note } from "@/lib/modules/memory";
import type { Room } from "@/lib/modules/rooms";
import { Prisma } from "@/lib/platform/db/generated/client";
import { asJson, type Steps } from "@/lib/platform/db/steps";
import { inTurns, mapInTurns } from "@/lib/platform/turns";
import { searchedBody } from "./passages";
import { tokensOf } from "./tokenize";

// A row of `postings` is usually one term of one note. Two other kinds have a `term` that starts
// with "#", as no real one does: a bucket of many terms, and the mark of a note yet to be read.

export const UNREAD = "#unread";

/** The embedded database answers nobody else while it writes these, at some 70 rows a millisecond. */
export const MAX_ROWS = 4000;

/** Stored rows depend on it. A megabyte of log lines has a few hundred terms in each. */
const BUCKETS = 512;
/** The most text that a commit reads of one note. */
const MAX_READ_AT_ONCE = 32_000;

export interface TermCounts {
  readonly frequencies: ReadonlyMap<string, number>;
  /** The note's length, for BM25. */
  readonly total: number;
}

/** One note's rows, by `term`: a frequency, or the text of the `contents` column. */
export interface NoteRows {
  readonly key: string;
  readonly total: number;
  readonly rows: ReadonlyMap<string, number | string>;
}

/**
 * Search's part in a commit of memory. It indexes as much as takes a moment, and marks the other
 * notes for `readMarkedNotes`, whose work a search waits for.
 */
export async function indexWords(
  room: Room,
  changes: readonly Pick<MemoryChange, "key" | "source">[],
): Promise<Required<Pick<CommitPart, "steps" | "termCounts">> & { hasUnread: boolean }> {
  const notes: NoteRows[] = [];
  let space = MAX_ROWS;

  for (const { key, source } of changes) {
    if (!source) continue;
    const heading = headingOf(key, source.note);
    const text = searchedText(key, heading, source.note.body);
    const { frequencies, total } = await countTerms(text.slice(0, MAX_READ_AT_ONCE));

    if (text.length <= MAX_READ_AT_ONCE && frequencies.size <= space) {
      notes.push({ key, total, rows: frequencies });
      space -= frequencies.size;
    } else {
      const estimate = Math.round(total * Math.max(1, text.length / MAX_READ_AT_ONCE));
      notes.push({ key, total: estimate, rows: new Map([[UNREAD, heading.toWellFormed()]]) });
    }
  }

  return {
    steps: replacePostings(room.id, notes),
    termCounts: new Map(notes.map(({ key, total }) => [key, total])),
    hasUnread: notes.some(({ rows }) => rows.has(UNREAD)),
  };
}

/** A memory is found by its key, title, tags and other frontmatter as well as its body. */
function headingOf(key: string, { title, tags, description }: Note): string {
  return [key, title, ...tags, description].join("\n").replaceAll("\0", " ");
}

export function searchedText(key: string, heading: string, body: string): string {
  return `${heading}\n${searchedBody(key, body)}`;
}

export async function countTerms(text: string): Promise<TermCounts> {
  const frequencies = new Map<string, number>();
  let total = 0;

  await inTurns(tokensOf(text), ({ term, isPair }) => {
    frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
    if (!isPair) total += 1;
  });
  return { frequencies, total };
}

/** A log or a dump has a hundred thousand terms that nothing else has, and they share a few rows. */
export async function toRows({ frequencies }: TermCounts): Promise<NoteRows["rows"]> {
  if (frequencies.size <= MAX_ROWS) return frequencies;

  const lines = new Map<string, string[]>();
  await inTurns(frequencies, ([term, frequency]) => {
    const bucket = bucketOf(term);
    if (!lines.has(bucket)) lines.set(bucket, []);
    lines.get(bucket)?.push(`\n${term}\t${frequency}`);
  });
  return new Map(await mapInTurns(lines, ([bucket, own]) => [bucket, own.join("")] as const));
}

/** Stored rows depend on this hash, which is FNV-1a. */
function bucketOf(term: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
  return `#${(hash >>> 16) % BUCKETS}`;
}

/** They follow a step named `memory`, which gives the `serial` and `key` of each note. */
export function replacePostings(roomId: string, notes: readonly NoteRows[]): Steps {
  const given = notes.map(({ key, total, rows }) => ({
    key,
    total,
    postings: Object.fromEntries(rows),
  }));

  return {
    old_postings: Prisma.sql`
      DELETE FROM postings WHERE serial = ANY (ARRAY(SELECT serial FROM memory)) RETURNING 1`,
    // Steps run in no fixed order, so this one counts the old postings to have them gone first.
    new_postings: Prisma.sql`
      INSERT INTO postings (room_id, term, serial, frequency, contents, term_count)
      SELECT ${roomId}::uuid, posting.key, memory.serial,
             CASE WHEN starts_with(posting.key, '#') THEN 0 ELSE posting.value::int END,
             CASE WHEN starts_with(posting.key, '#') THEN posting.value END,
             note.total
      FROM json_to_recordset(${asJson(given)}) AS note(key text, total int, postings json)
      JOIN memory USING (key),
      json_each_text(note.postings) AS posting
      WHERE (SELECT count(*) FROM old_postings) >= 0`,
  };
}

/** A table named `query`, with a row for each of these terms. */
export function queryTerms(terms: readonly string[]): Prisma.Sql {
  return Prisma.sql`unnest(${terms}::text[], ${terms.map(bucketOf)}::text[]) AS query(term, bucket)`;
}

/** The `serial`, `frequency` and `term_count` of each note that has the term in a row of `query`. */
export function postingsOfTerm(roomId: string): Prisma.Sql {
  return Prisma.sql`(
    SELECT serial, frequency, term_count
    FROM postings WHERE term = query.term AND room_id = ${roomId}::uuid
    UNION ALL
    SELECT serial, split_part(split_part(contents, line, 2), chr(10), 1)::int, term_count
    FROM postings, concat(chr(10), query.term, chr(9)) AS line
    WHERE term = query.bucket AND room_id = ${roomId}::uuid AND strpos(contents, line) > 0
  ) AS posting`;
}
