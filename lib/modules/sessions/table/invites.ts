import { randomBytes } from "node:crypto";
import { limitTries, requireFreeName } from "@/lib/modules/access";
import type { Channel } from "@/lib/modules/rooms";
import { publicUrl } from "@/lib/platform/config/public-url";
import { hashSecret, newSecret } from "@/lib/platform/crypto/secrets";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import type { OutputOf } from "@/lib/platform/operations/define";
import { findName } from "@/lib/platform/text/names";
import type { Session } from "../machine/session";
import type { SessionsContext } from "../service";
import { applyEvent, withSessions } from "../store/change-session";
import { findSessions, requireLatest } from "../store/find-session";
import { insertSeat } from "../store/seat-secrets";
import type { StoredSession } from "../store/stored-session";
import { findAgreement, findLiveChange } from "./change-table";
import type { acceptInvite, createInvite, getInvite } from "./operations";
import { EVERYONE } from "./state";
import { findHeldSeats } from "./store/identify";
import { tableView } from "./views/table";

const TRIES = { secret: "invite code", wrongTries: 20, windowS: 300 };

/** A session has one code, so that a link or a QR code already handed out stays good. */
export async function invite(
  context: SessionsContext,
  channel: Channel,
): Promise<OutputOf<typeof createInvite>> {
  const { code } = await withSessions(context, channel.room, async (tx) => {
    const { id: sessionId, session } = await requireLatest(tx.db, channel);
    requireJoining(session);
    const create = { sessionId, code: randomBytes(16).toString("hex") };
    return tx.db.invite.upsert({ where: { sessionId }, create, update: {} });
  });
  return { code, url: `${await publicUrl(context)}/join/${code}` };
}

export async function readInvite(
  context: SessionsContext,
  code: string,
  caller: Caller,
): Promise<OutputOf<typeof getInvite>> {
  const { prisma } = context.db;
  const first = await requireInvited(context, code, caller);
  const { byCookie } = await findHeldSeats(prisma, first, caller);
  // For whoever sat down by it, the link goes on leading to the Table as it now stands.
  const later =
    byCookie !== undefined && first.session.nextSession
      ? ((await findLiveChange(prisma, first)) ?? (await findAgreement(prisma, first)))
      : undefined;
  const stored = later?.session.seats.some(({ handle }) => handle === byCookie) ? later : first;
  return {
    room: stored.channel.room.name,
    open: stored.session.phase === "joining",
    handle: byCookie ?? null,
    table: tableView(stored),
  };
}

export async function seatPerson(
  context: SessionsContext,
  { code, name }: { code: string; name: string },
  caller: Caller,
): Promise<OutputOf<typeof acceptInvite>> {
  const { id, shortId, channel } = await requireInvited(context, code, caller);
  const { stored, handle, cookie } = await withSessions(context, channel.room, async (tx) => {
    const before = await requireLatest(tx.db, channel);
    const { byCookie } = await findHeldSeats(tx.db, before, caller);
    if (byCookie !== undefined) return { stored: before, handle: requireSameName(byCookie, name) };

    const handle = chooseHandle(before.session, name);
    await requireFreeName(tx.db, channel.room.name, handle, caller.grant);
    const cookie = newSecret();
    const seat = await insertSeat(tx.db, { sessionId: id, handle });
    await tx.db.seat.update({ where: { id: seat.id }, data: { cookieHash: hashSecret(cookie) } });
    const join = { type: "join", handle, kind: "hosted", isPerson: true } as const;
    return { stored: await applyEvent(tx, before, join), handle, cookie };
  });
  if (cookie) caller.setSeatCookie?.(shortId, cookie);
  await context.sessions.settle(stored);
  return {
    room: channel.room.name,
    session: channel.name,
    session_id: id,
    short_id: shortId,
    handle,
  };
}

async function requireInvited(
  context: SessionsContext,
  code: string,
  caller: Caller,
): Promise<StoredSession> {
  const find = async (): Promise<StoredSession | undefined> =>
    (await findSessions(context, { invite: { code } }))[0];
  // With no login, whoever can guess at a code can also ask for it.
  const stored = await (context.access.needsTokens
    ? limitTries(context, TRIES, caller, find)
    : find());
  if (stored) return stored;
  throw new HallError("not_found", "There is no such invite. Ask the host for the link again.", {
    code: "invite_not_found",
  });
}

function requireJoining({ phase }: Session): void {
  if (phase === "joining") return;
  throw new HallError("conflict", "Joining has closed. Ask the host to open another session.", {
    code: "join_window_closed",
  });
}

/** An expected name is spelled as the host spelled it. */
function chooseHandle(session: Session, name: string): string {
  requireJoining(session);
  const taken = [EVERYONE, ...session.seats.map((seat) => seat.handle)];
  if (findName(name, taken) === undefined) return findName(name, session.expect) ?? name;
  throw new HallError(
    "conflict",
    `The name ${name} is taken at this Table. Add an initial to it.`,
    {
      code: "name_taken",
    },
  );
}

/** A second cookie would replace the first, and leave a seat that nobody can commit for. */
function requireSameName(held: string, name: string): string {
  if (findName(name, [held])) return held;
  throw new HallError(
    "conflict",
    `This browser already holds the seat of ${held}. Use another for ${name}.`,
    {
      code: "already_seated",
    },
  );
}
