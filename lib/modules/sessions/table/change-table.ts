import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { recordMessages } from "@/lib/modules/messages";
import { type Channel, roomChannel } from "@/lib/modules/rooms";
import type { Queries } from "@/lib/platform/db/database";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import { activeHandles } from "../machine/select";
import type { Session } from "../machine/session";
import type { SessionsContext } from "../service";
import { finishEnding } from "../spawn-session";
import { applyEvent, insertSession, withSessions } from "../store/change-session";
import { findLatest, requireLatest } from "../store/find-session";
import { fromRow, type StoredSession } from "../store/stored-session";
import { reopen } from "./machine/changing";
import { requireTable } from "./machine/edit";
import { review } from "./privacy/steward";
import { heldBack } from "./review-chat";
import { identify } from "./store/identify";
import { atTableOf, findFinishedNeeds, tableIdOf } from "./store/linked-sessions";
import { eraseVaults } from "./store/vault";
import { changeView } from "./views/table";

/** Starts the linked session that reopens one need. */
export async function startChange(
  context: SessionsContext,
  channel: Channel,
  { handle: named, need, reason }: { handle?: string | null; need: string; reason?: string | null },
  caller: Caller,
): Promise<StoredSession> {
  const { room } = channel;
  const hold = reason && review(reason);
  if (hold) throw heldBack({ by: "steward", ...hold });

  await finishEnding(context, room);
  const linked = await withSessions(context, room, async (tx) => {
    const addressed = await requireLatest(tx.db, channel);
    const { handle } = await identify(tx.db, addressed, named, caller);
    const agreed = await requireAgreement(tx.db, addressed);
    const latest = await findLatest(tx.db, roomChannel(room), atTableOf(agreed));

    const finished = await findFinishedNeeds(tx.db, agreed);
    const request = {
      handle,
      need,
      reason: reason ?? undefined,
      finished,
      session: agreed.channel.name,
      tableId: tableIdOf(agreed),
    };
    const opened = await insertSession(tx, room, reopen(agreed.session, request, Date.now()));
    await copySeats(tx.db, agreed, opened);
    const content = `${changeView(opened.session)?.summary} Any seat may offer to take it.`;
    await recordMessages(tx, opened.channel, [
      { sender: MEDIATOR_HANDLE, type: "announce", content },
    ]);
    await applyEvent(tx, latest ?? agreed, { type: "linked", session: opened.channel.name });
    return applyEvent(tx, opened, { type: "clock" });
  });
  return context.sessions.settle(linked);
}

/** Closes every session at the Table, and erases its vaults. */
export async function closeForGood(
  context: SessionsContext,
  channel: Channel,
): Promise<StoredSession> {
  const closed = await withSessions(context, channel.room, async (tx) => {
    const addressed = await requireLatest(tx.db, channel);
    const sessions = [];
    for (const row of await tx.db.session.findMany({ where: atTableOf(addressed) })) {
      sessions.push(await applyEvent(tx, fromRow(channel.room, row), { type: "close" }));
    }
    await eraseVaults(tx.db, { tableId: tableIdOf(addressed) });
    return sessions;
  });
  for (const stored of closed) await context.sessions.settle(stored);
  return requireLatest(context.db.prisma, channel);
}

/** What stands at this Table: its latest agreement, since a change that fails changes nothing. */
export function findAgreement(
  db: Queries,
  stored: StoredSession,
): Promise<StoredSession | undefined> {
  return findLatest(db, roomChannel(stored.channel.room), {
    ...atTableOf(stored),
    state: "complete",
  });
}

export function findLiveChange(
  db: Queries,
  stored: StoredSession,
): Promise<StoredSession | undefined> {
  const where = { tableId: tableIdOf(stored), isLive: true };
  return findLatest(db, roomChannel(stored.channel.room), where);
}

export function requireNotClosed({ closedAt }: Session): void {
  if (closedAt === undefined) return;
  throw new HallError("conflict", "The host has closed this Table. Open a new session.", {
    code: "table_closed",
  });
}

async function requireAgreement(db: Queries, stored: StoredSession): Promise<StoredSession> {
  const live = await findLatest(db, roomChannel(stored.channel.room), { isLive: true });
  if (live) {
    throw new HallError(
      "conflict",
      `${live.channel.name} is live, and a room has one live session. Make the change once it has ended.`,
      { code: "session_live", session_room: live.channel.name },
    );
  }
  requireTable(stored.session);
  requireNotClosed(stored.session);
  const agreed = await findAgreement(db, stored);
  if (agreed) return agreed;
  throw new HallError("conflict", "Nothing was agreed at this Table. Open a new session.", {
    code: "nothing_agreed",
  });
}

async function copySeats(db: Queries, from: StoredSession, to: StoredSession): Promise<void> {
  const seats = await db.seat.findMany({
    where: { sessionId: from.id, handle: { in: activeHandles(to.session) } },
    select: { handle: true, keyHash: true, cookieHash: true },
  });
  await db.seat.createMany({ data: seats.map((seat) => ({ ...seat, sessionId: to.id })) });
}
