import type { Channel } from "@/lib/modules/rooms";
import type { Transaction } from "@/lib/platform/bus/bus";
import type { Context } from "@/lib/platform/context";
import type { Message as MessageRow } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import { type Answer, answerOf, type EventStatus, type Message } from "./message";
import { toEntry, toMessage } from "./record-message";
import { requireMessage } from "./require-message";

export interface Move {
  readonly status: EventStatus;
  readonly by: string | undefined;
  /** What resolves it. Any other move takes an earlier answer away. */
  readonly answer?: Answer;
}

/** May run `record` in a commit of its own, with more that must change, and then resolves to true. */
export type Resolver = (
  channel: Channel,
  event: Message,
  by: string | undefined,
  record: (tx: Transaction) => Promise<void>,
) => Promise<boolean>;

export async function setEventStatus(
  { bus, db, resolvers }: Context & { readonly resolvers: readonly Resolver[] },
  channel: Channel,
  id: string,
  move: Move,
): Promise<Message> {
  const row = await requireMessage(db.prisma, { channel }, id);
  if (row.status === null) {
    const what = row.kind ? `a "${row.kind}" event` : `a ${row.type} message`;
    throw new HallError("conflict", `That is ${what}. Only actions and concerns have a status.`, {
      code: "no_lifecycle",
    });
  }

  let event = toMessage(row);
  const record = async (tx: Transaction): Promise<void> => {
    const current = await lockMessage(tx, row);
    event =
      current.status === move.status
        ? toMessage(current)
        : await moveEvent(tx, channel, current, move);
  };

  for (const resolver of move.status === "resolved" && row.status !== "resolved" ? resolvers : []) {
    if (await resolver(channel, event, move.by, record)) return event;
  }
  await bus.transact(record);
  return event;
}

/** The message as it is once no other transaction can change it. */
export async function lockMessage(tx: Transaction, row: MessageRow): Promise<MessageRow> {
  await tx.db.$executeRaw`SELECT 1 FROM messages WHERE id = ${row.id}::uuid FOR UPDATE`;
  return requireMessage(tx.db, { grant: undefined }, row.id);
}

export async function moveEvent(
  tx: Transaction,
  channel: Channel,
  event: MessageRow,
  { status, by, answer }: Move,
): Promise<Message> {
  const changesAnswer = answer ?? answerOf(toMessage(event));
  const metadata = changesAnswer
    ? JSON.stringify({ ...(JSON.parse(event.metadata ?? "{}") as object), answer })
    : undefined;

  const moved = await tx.db.message.update({ where: { id: event.id }, data: { status, metadata } });
  const entry = toEntry(channel, moved);
  const item = { ...entry.item, moved_by: by ?? null };

  tx.publish({ ...entry, item });
  return item;
}
