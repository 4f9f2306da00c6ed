import type { Channel } from "@/lib/modules/rooms";
import type { Transaction } from "@/lib/platform/bus/bus";
import type { Queries } from "@/lib/platform/db/database";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import { findName } from "@/lib/platform/text/names";
import { pendingReplies } from "../machine/select";
import type { Seat, Session } from "../machine/session";
import { checkPreferences } from "../own-preferences";
import type { SessionsContext } from "../service";
import { applyEvent, publishChange, withSessions } from "../store/change-session";
import { requireLatest } from "../store/find-session";
import { findSeat, writePreferences } from "../store/seat-secrets";
import type { StoredSession } from "../store/stored-session";
import { findAgreement, requireNotClosed } from "./change-table";
import { toSentence } from "./hosted/phrases";
import { changeableNeeds } from "./machine/changing";
import { requireSeated } from "./machine/edit";
import { awaitedSeats, isBeforePlans, isDriven, isHosted } from "./machine/select";
import { review } from "./privacy/steward";
import { heldBack } from "./review-chat";
import type { AskKind, Brief, Me } from "./schemas/brief";
import { MAX_LINE_LENGTH } from "./schemas/talk";
import { identify, requireProof } from "./store/identify";
import { findFinishedNeeds } from "./store/linked-sessions";
import { sendAsChat } from "./store/publish-table";
import { changeVault, readVault } from "./store/vault";

interface Request {
  readonly channel: Channel;
  readonly handle?: string | null;
  readonly caller: Caller;
}

export async function readMe(context: SessionsContext, request: Request): Promise<Me> {
  const { stored, handle } = await requireOwnSeat(context.db.prisma, request);
  return meOf(context.db.prisma, stored, handle);
}

export async function saveBrief(
  context: SessionsContext,
  request: Request,
  given: Brief,
): Promise<Me> {
  const { saved, handle } = await withSessions(context, request.channel.room, async (tx) => {
    const { stored, handle } = await requireOwnSeat(tx.db, request);
    requireNotClosed(stored.session);
    const brief = { ...given, slots: given.slots?.map((slot) => spellSlot(stored.session, slot)) };
    await changeVault(tx.db, stored, handle, () => ({ brief }));
    publishChange(tx, stored);
    return { saved: await tellMediator(tx, stored, handle, brief), handle };
  });
  return meOf(context.db.prisma, await context.sessions.settle(saved), handle);
}

/** The Say box. A seat with no hosted agent to keep the sentence sends it as chat at once. */
export function askAgentToSay(
  context: SessionsContext,
  request: Request,
  typed: string,
): Promise<Me & { status: "waiting" | "sent" }> {
  return withSessions(context, request.channel.room, async (tx) => {
    const { stored, handle } = await requireOwnSeat(tx.db, request);
    requireNotClosed(stored.session);
    const sentence = toSentence(typed);
    const hold = review(sentence);
    if (hold) throw heldBack({ by: "steward", ...hold });

    const isKept = isBeforePlans(stored.session) && isDriven(requireSeated(stored.session, handle));
    await changeVault(tx.db, stored, handle, ({ asked, waiting }) => ({
      asked: [...asked, sentence],
      waiting: isKept ? addSentence(waiting, sentence) : waiting,
    }));
    if (isKept) await applyEvent(tx, stored, { type: "sentence_kept" });
    else await sendAsChat(tx, stored, handle, sentence);
    return { ...(await meOf(tx.db, stored, handle)), status: isKept ? "waiting" : "sent" };
  });
}

function addSentence(waiting: string | undefined, sentence: string): string {
  const both = waiting === undefined || waiting === sentence ? sentence : `${waiting} ${sentence}`;
  if ([...both].length <= MAX_LINE_LENGTH) return both;
  throw new HallError(
    "conflict",
    `With the sentence that is waiting, this is over ${MAX_LINE_LENGTH} characters. Send it once that one is said.`,
    { code: "sentence_waiting" },
  );
}

async function requireOwnSeat(
  db: Queries,
  request: Request,
): Promise<{ stored: StoredSession; handle: string }> {
  const stored = await requireLatest(db, request.channel);
  const actor = await identify(db, stored, request.handle, request.caller);
  requireProof(actor);
  return { stored, handle: actor.handle };
}

async function meOf(db: Queries, stored: StoredSession, handle: string): Promise<Me> {
  const { channel, session } = stored;
  const { brief, feed, waiting, expiresAt } = await readVault(db, stored, handle);
  const isChangeable = session.phase === "done" && session.closedAt === undefined;
  const agreed = isChangeable ? await findAgreement(db, stored) : undefined;
  const changeable = agreed ? changeableNeeds(agreed.session, handle) : [];
  const finished = session.phase === "done" ? await findFinishedNeeds(db, stored) : [];
  return {
    session: channel.name,
    handle,
    asked: askedOf(session, handle),
    brief: brief ?? null,
    vault_expires_at: expiresAt?.toISOString() ?? null,
    feed: [...feed],
    waiting_to_say: waiting ?? null,
    choice: session.table?.choices.find(({ seat }) => seat === handle)?.plan ?? null,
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
  if (!seat || session.table || session.outcome || !(isPersons || preferences)) return stored;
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
