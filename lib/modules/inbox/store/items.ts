import { questionOf, replyOf } from "@/lib/modules/messages/contract";
import type { Context } from "@/lib/platform/context";
import { Prisma } from "@/lib/platform/db/generated/client";
import { namesInReach } from "@/lib/platform/operations/grant";
import type { Reader } from "../directory";
import { type Item, type ItemKind, wordStep } from "../item";
import { MEMBER_FOR_MS } from "./record-items";

const { sql } = Prisma;

interface Row {
  readonly id: string;
  readonly kind: ItemKind;
  readonly needs: boolean;
  readonly room: string | null;
  readonly actor: string | null;
  readonly createdAt: Date;
  readonly text: string;
  readonly messageId: string | null;
  readonly metadata: string | null;
  readonly task: string | null;
  readonly command: string | null;
  readonly tool: string | null;
  readonly total: number;
  readonly canExpire: boolean | null;
}

export interface Page {
  readonly items: Item[];
  readonly total: number;
}

export interface ItemFilter {
  readonly room?: string;
  readonly needs?: boolean;
  readonly only?: readonly ItemKind[];
  readonly except?: readonly ItemKind[];
  /** Ids to leave out. */
  readonly known?: readonly string[];
  /** `unread` unless given. `open` adds the actions and concerns that were read and not resolved. */
  readonly state?: "unannounced" | "unread" | "open";
  readonly order?: "newest";
  readonly limit: number;
}

const STATES = {
  unannounced: sql`item.read_at IS NULL AND NOT is_previewed`,
  unread: sql`item.read_at IS NULL`,
  open: sql`(item.read_at IS NULL OR message.status IS NOT NULL)`,
};

/** A reader's stored items, oldest first. One whose message has expired or is resolved is gone. */
export async function findItems(
  { db }: Context,
  reader: Reader,
  filter: ItemFilter,
): Promise<Page> {
  if (filter.state !== "open" && !(await hasUnread(db, reader))) return { items: [], total: 0 };
  return toPage(await selectItems(db, reader, filter, new Date()), reader);
}

/** The same, for a caller that marks nothing read, and so is likely to find the same again. */
export async function findItemsCached(
  context: Context,
  reader: Reader,
  filter: ItemFilter,
): Promise<Page> {
  const { db } = context;
  const key = JSON.stringify([reader.names, reader.isPerson, namesInReach(reader.grant), filter]);
  const rows = await db.cached(["inbox_items", "messages", "rooms"], `items ${key}`, () =>
    selectItems(db, reader, filter, new Date(0)),
  );
  return rows[0]?.canExpire ? findItems(context, reader, filter) : toPage(rows, reader);
}

function toPage(rows: readonly Row[], reader: Reader): Page {
  return { items: rows.map((row) => toItem(row, reader)), total: rows[0]?.total ?? 0 };
}

function selectItems(
  db: Context["db"],
  reader: Reader,
  { room, needs, only, except, known = [], state = "unread", order, limit }: ItemFilter,
  now: Date,
): Promise<Row[]> {
  const reach = namesInReach(reader.grant);
  // A list is planned anew every time, and separate values are not.
  const names = Prisma.join(reader.names);
  const conditions = [
    sql`item.recipient IN (${names})`,
    STATES[state],
    // The person may have used a name that was not yet known as theirs when the item was stored.
    sql`(actor IS NULL OR lower(actor) NOT IN (${names}))`,
    sql`(message_id IS NULL OR message.id IS NOT NULL)`,
    sql`message.status IS DISTINCT FROM 'resolved'`,
    sql`(message.expires_at IS NULL OR message.expires_at > ${now})`,
    reader.isPerson &&
      sql`NOT EXISTS (SELECT FROM inbox_items AS twin WHERE twin.message_id = item.message_id
        AND twin.id < item.id AND twin.recipient IN (${names}))`,
    room !== undefined && sql`(rooms.name IS NULL OR rooms.name = ${room})`,
    reach && sql`(rooms.name IS NULL OR rooms.name = ANY (${reach.in}))`,
    needs && sql`needs`,
    only && sql`item.kind = ANY (${only})`,
    except && sql`item.kind <> ALL (${except})`,
    known.length > 0 && sql`item.id::text <> ALL (${known})`,
  ];

  return db.query<Row>(sql`
    SELECT item.id::text, item.kind, needs, rooms.name AS room, actor, item.created_at AS "createdAt",
      coalesce(item.text, message.content) AS text, message_id AS "messageId", message.metadata,
      task, command, tool, count(*) OVER ()::int AS total,
           bool_or(message.expires_at IS NOT NULL) OVER () AS "canExpire"
    FROM inbox_items AS item
      LEFT JOIN rooms ON rooms.id = item.room_id
      LEFT JOIN messages AS message ON message.id = item.message_id
    WHERE ${Prisma.join(conditions.filter(Boolean), " AND ")}
    ORDER BY item.id ${order === "newest" ? sql`DESC` : sql`ASC`} LIMIT ${limit}`);
}

/** Every call asks this, and the answer is nearly always no. */
export function hasUnread(db: Context["db"], { names }: Reader): Promise<boolean> {
  return db.cached(["inbox_items"], `unread ${names.join("\n")}`, async () => {
    const rows = await db.query(sql`
      SELECT 1 FROM inbox_items WHERE recipient = ANY (${names}) AND read_at IS NULL LIMIT 1`);
    return rows.length > 0;
  });
}

function toItem(row: Row, { door, isPerson }: Reader): Item {
  // An agent knows how to write back, and is not told so with every message.
  const isToReplyTo = isPerson && row.kind === "message";
  const step = isToReplyTo ? { command: `answer ${row.messageId?.slice(0, 8)} TEXT` } : row;
  const metadata = JSON.parse(row.metadata ?? "null") as Record<string, unknown> | null;
  const question = row.kind === "question" ? questionOf({ metadata }) : undefined;

  return {
    id: row.id,
    kind: row.kind,
    needs: row.needs,
    room: row.room,
    from: row.actor,
    at: row.createdAt.toISOString(),
    text: row.text,
    message_id: row.messageId ?? undefined,
    about: row.kind === "answer" ? replyOf({ metadata })?.about : undefined,
    task: row.task ?? question?.task,
    options: question?.options,
    next: wordStep(step, row.room, door),
  };
}

/** Only a stored item's id is a number. */
export function isStored(id: string): boolean {
  return /^\d{1,18}$/.test(id);
}

/** Resolves to the items that this call was the one to mark, so that two at once never share one. */
export async function markItems(
  { db }: Context,
  items: readonly Item[],
  mark: "read" | "previewed",
): Promise<Item[]> {
  if (items.length === 0) return [];

  const isRead = mark === "read";
  const marked = await db.query<{ id: string }>(sql`
    UPDATE inbox_items SET ${isRead ? sql`read_at = ${new Date()}` : sql`is_previewed = true`}
    WHERE id IN (
      SELECT id FROM inbox_items AS item
      WHERE id = ANY (${items.map(({ id }) => id)}::text[]::bigint[])
        AND ${isRead ? STATES.unread : STATES.unannounced}
      FOR UPDATE SKIP LOCKED
    )
    RETURNING id::text`);

  return items.filter((item) => marked.some(({ id }) => id === item.id));
}

/** Those of one room, up to an item or else all. */
export async function markOpenTasksRead(
  { db }: Context,
  { names }: Reader,
  { id, room }: Pick<Item, "room"> & { id?: string },
): Promise<void> {
  await db.query(sql`
    UPDATE inbox_items SET read_at = ${new Date()}
    WHERE id IN (
      SELECT id FROM inbox_items
      WHERE recipient = ANY (${names}) AND read_at IS NULL AND kind = 'task_open'
        AND id <= coalesce(${id ?? null}::text::bigint, id) AND room_id = (SELECT id FROM rooms WHERE name = ${room})
      FOR UPDATE SKIP LOCKED
    )`);
}

/** For messages that the reader has been shown whole in some other way. */
export async function markMessagesRead(
  { db }: Context,
  reader: Reader,
  messageIds: readonly string[],
): Promise<void> {
  if (messageIds.length === 0 || !(await hasUnread(db, reader))) return;

  await db.query(sql`
    UPDATE inbox_items SET read_at = ${new Date()}
    WHERE recipient = ANY (${reader.names}) AND read_at IS NULL
      AND message_id = ANY (${messageIds}::text[]::uuid[])`);
}

/** For an asker who has been given the end of its question in some other way. */
export async function markAnswerRead(
  { db }: Context,
  { names }: Reader,
  questionId: string,
): Promise<void> {
  await db.query(sql`
    UPDATE inbox_items SET read_at = ${new Date()}
    WHERE recipient = ANY (${names}) AND read_at IS NULL AND subject = ${`outcome:${questionId}`}`);
}

const KEEP_NAMES_MS = 90 * 24 * 3_600_000;

/** Deletes the items that no read would show again. An unread one has no age limit. */
export async function sweepInbox({ db }: Context): Promise<void> {
  const longAgo = new Date(Date.now() - KEEP_NAMES_MS);

  await db.query(sql`
    DELETE FROM inbox_items AS item
    WHERE CASE
      WHEN message_id IS NULL THEN read_at IS NOT NULL
      ELSE NOT EXISTS (
        SELECT FROM messages WHERE id = item.message_id AND (item.read_at IS NULL OR status IS NOT NULL)
      )
    END`);
  await db.prisma.inboxMember.deleteMany({
    where: { seenAt: { lt: new Date(Date.now() - MEMBER_FOR_MS) } },
  });
  await db.prisma.inboxMark.deleteMany({
    where: { subject: { contains: ":" }, at: { lt: longAgo } },
  });
  await db.prisma.inboxName.deleteMany({ where: { isPerson: false, seenAt: { lt: longAgo } } });
}
