import type { Channel } from "@/lib/modules/rooms";
import type { Transaction } from "@/lib/platform/bus/bus";
import type { Queries } from "@/lib/platform/db/database";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import { findName } from "@/lib/platform/text/names";
import { activeSeats, pendingReplies } from "../machine/select";
import type { Seat, Session } from "../machine/session";
import { checkPreferences } from "../own-preferences";
import type { SessionsContext } from "../service";
import { applyEvent, publishChange, withSessions } from "../store/change-session";
import { requireLatest } from "../store/find-session";
import { findSeat, writePreferences } from "../store/seat-secrets";
import type { StoredSession } from "../store/stored-session";
import { findAgreement, findLiveChange, requireNotClosed } from "./change-table";
import { withAddressee } from "./hosted/addressee";
import { followBrief } from "./hosted/follow-brief";
import { describeInferred } from "./hosted/phrases";
import { sceneOf, uncoveredNeeds } from "./hosted/scene";
import { affordable, possibleBids } from "./hosted/taste";
import { changeableNeeds } from "./machine/changing";
import { awaitedSeats, isDriven, isHosted } from "./machine/select";
import { readWishes } from "./notes/read-wishes";
import type { AskKind, Brief, InferredWish, Me } from "./schemas/brief";
import { reviseOffers } from "./speak";
import { identify, requireProof } from "./store/identify";
import { findFinishedNeeds } from "./store/linked-sessions";
import { addToFeed, changeVault, readVault, type Vault } from "./store/vault";

export interface Request {
  readonly channel: Channel;
  readonly handle?: string | null;
  readonly caller: Caller;
}

export async function readMe(context: SessionsContext, request: Request): Promise<Me> {
  const { stored, handle } = await requireOwnSeat(context.db.prisma, request);
  return meOf(context.db.prisma, stored, handle);
}

/** What the seat's agent would make of a note and of ticked slots. Nothing is stored. */
export async function inferWishes(
  context: SessionsContext,
  request: Request,
  brief: Pick<Brief, "note" | "slots">,
): Promise<InferredWish[]> {
  const { table } = (await requireOwnSeat(context.db.prisma, request)).stored.session;
  if (!table) return [];
  return readWishes(table, brief, (one, other) => context.embeddings.similarity(one, other));
}

export async function saveBrief(
  context: SessionsContext,
  request: Request,
  given: Brief,
): Promise<Me> {
  const inferred = await inferWishes(context, request, given);
  const { saved, handle } = await withSessions(context, request.channel.room, async (tx) => {
    const { stored, handle } = await requireOwnSeat(tx.db, request);
    requireNotClosed(stored.session);
    const brief = { ...given, slots: given.slots?.map((slot) => spellSlot(stored.session, slot)) };
    const before = await readVault(tx.db, stored, handle);
    await changeVault(tx.db, stored, handle, () => ({ brief, inferred }));
    await addToFeed(tx.db, stored, handle, ...describeInferred(brief, inferred, before.inferred));
    publishChange(tx, stored);
    const saved = stored.session.table
      ? await reviseForBrief(tx, stored, handle, before)
      : await tellMediator(tx, stored, handle, brief);
    return { saved, handle };
  });
  return meOf(context.db.prisma, await context.sessions.settle(saved), handle);
}

/** A brief that comes after the hosted agent has offered changes those offers, and any plans. */
async function reviseForBrief(
  tx: Transaction,
  stored: StoredSession,
  handle: string,
  before: Vault,
): Promise<StoredSession> {
  const { session } = stored;
  const hasOffered = ["offering", "talking", "committing"].includes(session.phase);
  if (!hasOffered || !activeSeats(session).some((s) => s.handle === handle && isDriven(s))) {
    return stored;
  }
  const scene = sceneOf(session, handle, await readVault(tx.db, stored, handle));
  const revision = followBrief(scene, sceneOf(session, handle, before));
  const revised = await reviseOffers(tx, stored, handle, revision, "to follow your brief");
  if (revised !== stored || session.phase !== "committing") return revised;
  // A need that is no longer ruled out may now be covered.
  const uncovered = uncoveredNeeds(scene);
  const wanted = possibleBids(scene).filter(({ need }) => uncovered.includes(need));
  return reviseOffers(tx, stored, handle, { offer: affordable(scene, wanted) });
}

export async function requireOwnSeat(
  db: Queries,
  request: Request,
): Promise<{ stored: StoredSession; handle: string }> {
  const stored = await requireLatest(db, request.channel);
  const actor = await identify(db, stored, request.handle, request.caller);
  requireProof(actor);
  return { stored, handle: actor.handle };
}

export async function meOf(db: Queries, stored: StoredSession, handle: string): Promise<Me> {
  const { channel, session } = stored;
  const { brief, inferred = [], feed, unsaid, expiresAt } = await readVault(db, stored, handle);
  const isOver = session.phase === "done";
  const agreed = isOver ? await findAgreement(db, stored) : undefined;
  const live = isOver ? await findLiveChange(db, stored) : undefined;
  const isChangeable = agreed && !live && session.closedAt === undefined;
  const changeable = isChangeable ? changeableNeeds(agreed.session, handle) : [];
  const owners = Object.entries(agreed?.session.outcome?.assignments ?? {});
  const finished = isOver ? await findFinishedNeeds(db, stored) : [];
  return {
    session: channel.name,
    handle,
    asked: askedOf(session, handle),
    brief: brief ?? null,
    inferred: [...inferred],
    vault_expires_at: expiresAt?.toISOString() ?? null,
    feed: [...feed],
    waiting_to_say: unsaid.map(withAddressee).join(" ") || null,
    choice: session.table?.choices.find(({ seat }) => seat === handle)?.plan ?? null,
    holds: owners.flatMap(([need, seat]) => (seat === handle ? need : [])),
    live_change: live?.channel.name ?? null,
    can_change: changeable.filter((need) => !finished.includes(need)),
    finished,
  };
}

function spellSlot({ table }: Session, given: string): string {
  const slots = table?.slots ?? [];
  const slot = findName(given, slots);
  if (slot !== undefined) return slot;
  throw new HallError(
    "invalid",
    `slots: "${given}" is not one of this Table's: ${slots.join("; ") || "it has none"}.`,
    {
      code: "unknown_slot",
      valid_options: slots,
    },
  );
}

/** On plain issues. The hosted agent may now have an answer to the open round. */
async function tellMediator(
  tx: Transaction,
  stored: StoredSession,
  handle: string,
  { preferences }: Brief,
): Promise<StoredSession> {
  const { id: sessionId, session } = stored;
  const seat = await findSeat(tx.db, { sessionId, handle });
  const isPersons = session.seats.some((seated) => seated.handle === handle && isHosted(seated));
  if (!seat || session.outcome || !(isPersons || preferences)) return stored;
  if (preferences) checkPreferences(session, preferences);
  await writePreferences(tx.db, seat, preferences ?? null);
  return applyEvent(tx, stored, { type: "clock" });
}

const WORDING: Readonly<Record<AskKind, string>> = {
  brief: "Tell your agent what suits you. You may skip any question.",
  offer: "Offer on each need that you could take, then say that you are ready.",
  talk: "Say one useful line, or pass.",
  commit: "Choose the plan that you will commit to.",
  reply: "Answer the standing offer.",
};

function askedOf(session: Session, handle: string): Me["asked"] {
  const seat = session.seats.find((seated) => seated.handle === handle);
  const kind = seat && kindAsked(session, seat);
  return kind ? { kind, text: WORDING[kind] } : null;
}

function kindAsked(session: Session, seat: Seat): AskKind | undefined {
  const { phase, table } = session;
  if (pendingReplies(session).includes(seat.handle)) return "reply";
  if (phase === "joining")
    return table && !table.ready.brief.includes(seat.handle) ? "brief" : undefined;
  if (!awaitedSeats(session).includes(seat)) return undefined;
  if (phase === "committing") return "commit";
  if (phase === "talking") return isDriven(seat) ? undefined : "talk";
  return phase === "briefing" && isHosted(seat) ? "brief" : "offer";
}
