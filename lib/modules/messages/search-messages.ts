import { setImmediate } from "node:timers/promises";
import type { Room } from "@/lib/modules/rooms";
import type { Findable, Wanted } from "@/lib/modules/search";
import type { Context } from "@/lib/platform/context";
import { Prisma } from "@/lib/platform/db/generated/client";
import { isUnexpired } from "./find-messages";
import { postedTypeSchema } from "./message";

interface Row {
  readonly id: string;
  readonly channel: string;
  readonly sender: string;
  readonly content: string;
  readonly at: Date;
  readonly seq: number;
}

/** The embedded database holds up every other call for as long as one statement takes. */
const MESSAGES_PER_STEP = 2000;

/** What people and agents said, newest first, for search to rank. The mediator's ticks are left out. */
export async function searchMessages(
  { db }: Context,
  room: Room,
  { words, most, latest }: Wanted,
): Promise<Findable[]> {
  const inRoom = Prisma.sql`room_id = ${room.id}::uuid`;
  const select = (condition: Prisma.Sql, limit: number): Promise<Row[]> =>
    db.query<Row>(Prisma.sql`
      SELECT id, channel, sender, content, created_at AS at, seq::float8 FROM messages
      WHERE ${inRoom} AND type = ANY (${postedTypeSchema.options}::text[]) AND ${isUnexpired()}
        AND ${condition}
      ORDER BY messages.seq DESC LIMIT ${limit}`);

  const newest = await select(Prisma.sql`true`, latest);
  const patterns = words.map((word) => `%${word.replace(/[\\%_]/g, "\\$&")}%`);
  // Each word has its own quota, so that a common one does not crowd out a rare one.
  const quotas = new Map(patterns.map((pattern) => [pattern, Math.ceil(most / patterns.length)]));
  const matching: Row[] = [];

  for (let before = newest.at(-1)?.seq ?? Number.MAX_SAFE_INTEGER; before > 0 && quotas.size > 0;) {
    const [{ from = 0 } = {}] = await db.query<{ from: number }>(Prisma.sql`
      SELECT seq::float8 AS from FROM messages WHERE ${inRoom} AND seq < ${before}::bigint
      ORDER BY seq DESC OFFSET ${MESSAGES_PER_STEP} LIMIT 1`);
    for (const [pattern, quota] of quotas) {
      const inStep = Prisma.sql`seq >= ${from}::bigint AND seq < ${before}::bigint`;
      const rows = await select(Prisma.sql`${inStep} AND lower(content) LIKE ${pattern}`, quota);
      matching.push(...rows);
      if (rows.length < quota) quotas.set(pattern, quota - rows.length);
      else quotas.delete(pattern);
      await setImmediate();
    }
    before = from;
  }

  const distinct = new Map([...newest, ...matching].map((row) => [row.id, row]));
  return Array.from(distinct.values(), ({ id, channel, sender, content, at }) => ({
    kind: "message",
    room_name: channel,
    id,
    by: sender,
    at: at.toISOString(),
    text: content,
  }));
}
