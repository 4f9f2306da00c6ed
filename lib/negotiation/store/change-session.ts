import { randomBytes } from "node:crypto";
import type { Transaction } from "@/lib/bus/bus";
import type { Room } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { followUp } from "@/lib/table/store/follow-up";
import { publishTable } from "@/lib/table/store/publish-table";
import type { SessionEvent } from "../machine/events";
import { stateOf } from "../machine/select";
import type { Session } from "../machine/session";
import { step } from "../machine/step";
import { postEffect } from "./post-effect";
import { fromRow, type StoredSession, toColumns } from "./stored-session";

/** A transaction in which no other, on any server, changes the room's sessions. */
export function withSessions<T>(
  hall: Hall,
  room: Room,
  work: (tx: Transaction) => Promise<T>,
): Promise<T> {
  return hall.bus.transact(async (tx) => {
    // The embedded database runs one transaction at a time.
    if (hall.db.kind === "postgres") {
      await tx.db.$executeRaw`SELECT 1 FROM rooms WHERE id = ${room.id}::uuid FOR NO KEY UPDATE`;
    }
    return work(tx);
  });
}

export async function insertSession(
  tx: Transaction,
  room: Room,
  session: Session,
): Promise<StoredSession> {
  const now = Date.now();
  const row = await tx.db.session.create({
    data: {
      ...toColumns(session, now),
      roomId: room.id,
      shortId: await freeShortId(tx),
      createdAt: new Date(now),
    },
  });
  const stored = fromRow(room, row);
  publishChange(tx, stored);
  publishTable(tx, undefined, stored);
  return stored;
}

/** Steps the machine. The new state, its messages and what follows from it all commit together. */
export async function applyEvent(
  tx: Transaction,
  stored: StoredSession,
  event: SessionEvent,
): Promise<StoredSession> {
  let next = stored;
  for (let events = [event]; events.length > 0; events = await followUp(tx.db, next)) {
    for (const each of events) next = await applyOne(tx, next, each);
  }
  if (next !== stored) publishTable(tx, stored, next);
  return next;
}

async function applyOne(
  tx: Transaction,
  stored: StoredSession,
  event: SessionEvent,
): Promise<StoredSession> {
  const now = Date.now();
  const { session, effects } = step(stored.session, event, now);
  if (session === stored.session) return stored;

  const next = { ...stored, session, revision: stored.revision + 1 };
  await tx.db.session.updateMany({
    where: { id: next.id },
    data: {
      ...toColumns(session, now),
      revision: { increment: 1 },
      backdrop: next.backdrop && JSON.stringify(next.backdrop),
    },
  });
  for (const effect of effects) await postEffect(tx, next, effect);
  publishChange(tx, next);
  return next;
}

export function publishChange(tx: Transaction, { id, channel, session }: StoredSession): void {
  const room = channel.room.name;
  tx.publish({
    room,
    sessionId: id,
    item: { type: "session_changed", room_name: room, session_id: id, state: stateOf(session) },
  });
}

/** Starts with a letter, so that no shell, YAML or JSON reader takes it for a number. */
async function freeShortId(tx: Transaction): Promise<string> {
  for (;;) {
    const shortId = randomBytes(4).toString("hex");
    if (/^[a-f]/.test(shortId) && (await tx.db.session.count({ where: { shortId } })) === 0) {
      return shortId;
    }
  }
}
