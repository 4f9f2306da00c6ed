import type { Choice, Precedent } from "@/lib/modules/graph/contract";
import { type Channel, type Room, sessionChannel } from "@/lib/modules/rooms";
import type { Prisma, Session as SessionRow } from "@/lib/platform/db/generated/client";
import { pendingJoins, pendingReplies, stageOf, stateOf, topicOf } from "../machine/select";
import { type Session, TALK_OFF } from "../machine/session";
import type { TeamPrior } from "../schemas/quality";
import { awaitedAgents, nextSpeaker, talkOf } from "../table/machine/select";

/** The server that made a change does the work that follows. Another steps in after this long. */
const TAKEOVER_MS = 2000;

/** What a round's ticks say of the room around the session. */
export interface Backdrop {
  readonly openTasks: readonly string[];
  readonly teamPrior?: TeamPrior;
  readonly precedents?: readonly Precedent[];
  /** The options that are recorded as having failed. */
  readonly avoid?: readonly Choice[];
}

export interface StoredSession {
  readonly id: string;
  readonly shortId: string;
  readonly channel: Channel;
  readonly createdAt: Date;
  readonly revision: number;
  readonly session: Session;
  readonly backdrop?: Backdrop;
}

export function fromRow(room: Room, row: SessionRow): StoredSession {
  return {
    id: row.id,
    shortId: row.shortId,
    channel: sessionChannel(room, row),
    createdAt: row.createdAt,
    revision: row.revision,
    session: { talkRules: TALK_OFF, ...JSON.parse(row.data) } as Session,
    backdrop: row.backdrop === null ? undefined : (JSON.parse(row.backdrop) as Backdrop),
  };
}

type Columns = Omit<Prisma.SessionCreateManyInput, "roomId" | "shortId" | "createdAt">;

export function toColumns(session: Session, now: number): Columns {
  const dueAt = awaitsHall(session) ? now + TAKEOVER_MS : nextDeadline(session);
  return {
    data: JSON.stringify(session),
    state: stateOf(session),
    stage: stageOf(session),
    tableId: session.tableId,
    isLive: session.phase === "done" ? null : true,
    topic: topicOf(session) ?? null,
    round: session.rounds.length,
    awaitsJoin: pendingJoins(session),
    awaitsReply: [...awaitedAgents(session), ...pendingReplies(session)],
    dueAt: dueAt === undefined ? null : new Date(Math.ceil(dueAt)),
  };
}

function nextDeadline(session: Session): number | undefined {
  if (!nextSpeaker(session)) return session.deadline;
  return Math.min(talkOf(session).nextTurnAt, session.deadline ?? Infinity);
}

export function awaitsHall({ phase }: Session): boolean {
  return phase === "mediating" || phase === "recording";
}
