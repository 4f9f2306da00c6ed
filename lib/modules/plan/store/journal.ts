import type { Room } from "@/lib/modules/rooms";
import type { Context } from "@/lib/platform/context";
import type { Queries } from "@/lib/platform/db/database";
import { Prisma } from "@/lib/platform/db/generated/client";
import { asJson } from "@/lib/platform/db/steps";
import type { JournalEntry } from "../plan";
import type { Change } from "./changes";

const MOST_READ = 200;

export async function writeJournal(
  db: Queries,
  room: Room,
  changes: readonly Change[],
): Promise<void> {
  if (changes.length === 0) return;
  const rows = changes.map(({ task, kind, actor, holder, to, note, was }) => ({
    uid: task.uid,
    kind,
    actor,
    holder,
    recipient: to,
    note: (note || was)?.toWellFormed(),
  }));
  await db.$executeRaw`
    INSERT INTO journal_entries (room_id, created_at, uid, kind, actor, holder, recipient, note)
    SELECT ${room.id}::uuid, ${new Date()}::timestamptz, * FROM json_to_recordset(${asJson(rows)})
      AS given(uid text, kind text, actor text, holder text, recipient text, note text)`;
}

/** The latest entries, oldest first. */
export async function readJournal(
  { db }: Context,
  room: Room,
  uid: string,
): Promise<JournalEntry[]> {
  const rows = await db.query<Omit<JournalEntry, "at"> & { at: Date }>(Prisma.sql`
    SELECT created_at AS at, kind, actor, holder, recipient AS "to", note FROM journal_entries
    WHERE room_id = ${room.id} AND uid = ${uid} ORDER BY id DESC LIMIT ${MOST_READ}`);
  return rows.reverse().map((row) => ({ ...row, at: row.at.toISOString() }));
}

/** The uids of the tasks that an agent has given up or had taken from it, the latest last. */
export async function findGivenUp({ db }: Context, room: Room, handle: string): Promise<string[]> {
  const rows = await db.query<{ uid: string }>(Prisma.sql`
    SELECT uid FROM journal_entries
    WHERE room_id = ${room.id} AND holder = ${handle} AND kind IN ('released', 'handed_over')
    GROUP BY uid ORDER BY max(id)`);
  return rows.map(({ uid }) => uid);
}
