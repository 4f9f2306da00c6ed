import { folderOf, sessionChannel } from "@/lib/modules/rooms";
import type { Room as RoomRow, Session as SessionRow } from "@/lib/platform/db/generated/client";
import { type Grant, reachesRoom } from "@/lib/platform/operations/grant";
import type { Session } from "./machine/session";
import type { Ask } from "./schemas/session";
import type { SessionsContext } from "./service";
import { findSessions } from "./store/find-session";
import { changeView } from "./table/views/table";
import { optionsByIssue } from "./views/parts";

type LiveSession = Pick<
  SessionRow,
  "id" | "shortId" | "topic" | "round" | "stage" | "awaitsJoin" | "awaitsReply"
> & { room: RoomRow; session?: Session };

/** What live sessions want from an agent, oldest first. Cheap enough to ask on every call. */
export async function findAsks(
  context: SessionsContext,
  { handle, room, grant }: { handle: string; room?: string; grant?: Grant },
): Promise<Ask[]> {
  const live = await context.db.cached(["sessions", "rooms"], "live sessions", () =>
    readLive(context),
  );
  const rows = live
    .filter((row) => row.awaitsJoin.includes(handle) || row.awaitsReply.includes(handle))
    // The room is read in a query of its own, by which time it may have been deleted.
    .filter((row) => row.room !== null)
    .filter((row) =>
      room === undefined ? reachesRoom(grant, row.room.name) : row.room.name === room,
    );
  return rows.map((row) => ({
    room: row.room.name,
    session: sessionChannel({ ...row.room, dir: folderOf(context, row.room.name) }, row).name,
    topic: row.topic,
    change: row.session && changeView(row.session)?.summary,
    ...(row.awaitsJoin.includes(handle) ? askToJoin(row) : askIn(row)),
  }));
}

async function readLive(context: SessionsContext): Promise<LiveSession[]> {
  const rows = await context.db.prisma.session.findMany({
    where: { isLive: true },
    omit: { data: true, backdrop: true },
    include: { room: true },
    orderBy: { createdAt: "asc" },
  });
  const ids = rows
    .filter(({ tableId, awaitsJoin }) => tableId !== null || awaitsJoin.length > 0)
    .map(({ id }) => id);
  const stored = ids.length > 0 ? await findSessions(context, { id: { in: ids } }) : [];
  const sessions = new Map(stored.map(({ id, session }) => [id, session]));
  return rows.map((row) => ({ ...row, session: sessions.get(row.id) }));
}

function askToJoin({ session }: LiveSession): Pick<Ask, "kind" | "opened_by" | "issue_options"> {
  const agenda = session && !session.table ? session.agenda : [];
  return {
    kind: "join",
    opened_by: session?.openedBy,
    issue_options: agenda.length > 0 ? optionsByIssue(agenda) : undefined,
  };
}

function askIn({ stage, round }: { stage: string; round: number }): Pick<Ask, "kind" | "round"> {
  if (stage === "rounds") return { kind: "reply", round };
  return { kind: stage === "talk" || stage === "commit" ? stage : "offer" };
}
