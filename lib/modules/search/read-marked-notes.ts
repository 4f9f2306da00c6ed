import { withRoomFiles } from "@/lib/modules/rooms";
import type { Context } from "@/lib/platform/context";
import type { Database } from "@/lib/platform/db/database";
import { Prisma } from "@/lib/platform/db/generated/client";
import { asJson, asOneStatement } from "@/lib/platform/db/steps";
import {
  countTerms,
  MAX_ROWS,
  type NoteRows,
  replacePostings,
  searchedText,
  toRows,
  UNREAD,
} from "./postings";

interface Marked {
  readonly serial: number;
  readonly roomId: string;
  readonly roomName: string;
  readonly key: string;
  readonly hash: string;
  readonly heading: string;
  readonly body: string;
  readonly total: number;
  /** How many notes are marked in all. */
  readonly backlog: number;
}

/** How many notes wait for their words to be indexed, by the id of their room. */
export function countMarkedNotes(db: Database): Promise<ReadonlyMap<string, number>> {
  return db.cached(["postings"], "marked notes", async () => {
    const rows = await db.query<{ roomId: string; notes: number }>(Prisma.sql`
      SELECT room_id::text AS "roomId", count(*)::int AS notes
      FROM postings WHERE term = ${UNREAD} GROUP BY room_id`);
    return new Map(rows.map(({ roomId, notes }) => [roomId, notes]));
  });
}

/** Indexes a step's worth of the notes that commits have left unread, and says if more were. */
export async function readMarkedNotes(context: Context): Promise<boolean> {
  const marked = await findMarked(context.db);
  const [first] = marked;
  if (!first) return false;

  const notes: NoteRows[] = [];
  for (const { key, heading, body, total } of marked) {
    const counts = await countTerms(searchedText(key, heading, body));
    notes.push({ key, total, rows: await toRows(counts) });
  }

  // A note that was written meanwhile has rows, or a mark, of its own.
  const versions = marked.map(({ serial, key, hash }) => ({ serial, key, hash }));
  const memory = Prisma.sql`
    SELECT serial, key FROM memories
    JOIN json_to_recordset(${asJson(versions)}) AS marked(serial int, key text, hash text)
      USING (serial, key, hash)
    WHERE serial = ANY (${marked.map(({ serial }) => serial)}::int[])`;
  await withRoomFiles(context, { name: first.roomName }, () =>
    context.db.query(asOneStatement({ memory, ...replacePostings(first.roomId, notes) })),
  );
  return marked.length < first.backlog;
}

/** The shortest note, and as many more of its room as one statement should hold. */
function findMarked(db: Database): Promise<Marked[]> {
  return db.query<Marked>(Prisma.sql`
    WITH shortest AS (
      SELECT room_id FROM postings WHERE term = ${UNREAD} ORDER BY term_count LIMIT 1
    ), mark AS (
      SELECT serial, contents, term_count,
             sum(term_count + 1) OVER queue AS terms, row_number() OVER queue AS place
      FROM postings WHERE term = ${UNREAD} AND room_id = (SELECT room_id FROM shortest)
      WINDOW queue AS (ORDER BY term_count, serial)
    )
    SELECT serial, rooms.id::text AS "roomId", rooms.name AS "roomName", key, hash,
           contents AS heading, body, mark.term_count AS total,
      (SELECT count(*)::int FROM postings WHERE term = ${UNREAD}) AS backlog
    FROM mark JOIN memories USING (serial) JOIN rooms ON rooms.id = memories.room_id
    WHERE place = 1 OR terms <= ${MAX_ROWS / 2}`);
}
