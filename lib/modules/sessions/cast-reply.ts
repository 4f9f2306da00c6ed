import { type Channel, requireChannel } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import type { OutputOf } from "@/lib/platform/operations/define";
import { parseInput } from "@/lib/platform/operations/parse-input";
import { parseObject } from "@/lib/platform/text/parse-object";
import { attachEvent } from "./attach";
import { ownTick } from "./await-turn";
import { commitEnvelope, replyEnvelope } from "./l9/envelopes";
import { activeHandles, latestRound, stateOf, waitingFor } from "./machine/select";
import { replyToTick } from "./operations";
import type { AttachmentsInput } from "./schemas/attachments";
import { type ReplyInput, replySchema } from "./schemas/reply";
import type { SessionsContext } from "./service";
import { applyEvent, withSessions } from "./store/change-session";
import { findLatest, requireLatest } from "./store/find-session";
import { requireOwnPerson } from "./table/store/identify";

/** Answers once the next tick, or the outcome, can be read. */
export async function castReply(
  context: SessionsContext,
  channel: Channel,
  { handle, reply }: { handle: string; reply: ReplyInput & AttachmentsInput },
  caller: Caller,
): Promise<OutputOf<typeof replyToTick>> {
  const hasAttachments = Boolean(reply.descriptions ?? reply.tasks ?? reply.no_work);
  // What `after` names in the plan is not a guest's to find out.
  const attach =
    caller.grant?.role === "guest"
      ? ({ type: "attach", by: handle, input: reply } as const)
      : await attachEvent(context, channel.room, handle, reply);
  const { stored, isRepeat } = await withSessions(context, channel.room, async (tx) => {
    const before = await requireLatest(tx.db, channel);
    await requireOwnPerson(tx.db, before, handle, caller);
    // First, because the reply may be the one that closes the round.
    const attached = hasAttachments ? await applyEvent(tx, before, attach) : before;
    const stored = await applyEvent(tx, attached, { type: "reply", handle, reply });
    return { stored, isRepeat: stored === before };
  }).catch(async (error: unknown) => {
    throw error instanceof HallError
      ? await withTick(context, channel, handle, caller, error)
      : error;
  });
  const settled = await context.sessions.settle(stored);

  const round = latestRound(stored.session);
  const hasLeftTable = stored.session.table && reply.action === "walk_away";
  return {
    status: isRepeat ? "repeated" : "recorded",
    session: stored.channel.name,
    round: round.number,
    action: reply.action,
    state: stateOf(settled.session),
    waiting_for: waitingFor(stored.session),
    l9: hasLeftTable ? commitEnvelope(stored) : replyEnvelope(stored, round, handle),
  };
}

/** A reply that came inside a message or an envelope, where an offer alone is a counter. */
export function readReply(content: Readonly<Record<string, unknown>>): ReplyInput | undefined {
  if (content.action == null && content.offer == null) return undefined;
  return parseInput(replySchema, { ...content, action: content.action ?? "counter_offer" });
}

const seatSchema = replyToTick.input.pick({ room: true, handle: true });

/** A reply with a bad field still says whose it is, so its refusal can carry the tick too. */
export async function explainBadReply(
  context: SessionsContext,
  refusal: HallError,
  rawInput: unknown,
  caller: Caller,
): Promise<HallError> {
  const seat = seatSchema.safeParse(rawInput).data;
  if (!seat) return refusal;
  return withTick(context, await requireChannel(context, seat.room), seat.handle, caller, refusal);
}

/** Gives a refused seat what it needs to try again. */
async function withTick(
  context: SessionsContext,
  channel: Channel,
  handle: string,
  caller: Caller,
  refusal: HallError,
): Promise<HallError> {
  const latest = await findLatest(context.db.prisma, channel);
  // A tick quotes the room's plan and memory.
  if (!latest || caller.grant?.role === "guest") return refusal;
  const stored = await context.sessions.settle(latest);
  const { session } = stored;
  const isOpen = session.phase === "answering" || session.phase === "committing";
  const hasTick = isOpen && activeHandles(session).includes(handle);
  const tick = hasTick ? await ownTick(context, stored, handle, caller) : undefined;
  return new HallError(refusal.kind, refusal.message, {
    ...refusal.fields,
    state: stateOf(session),
    tick,
  });
}

/** Casts a direct message to a session as a reply, if that is what it is. Chat is never a vote. */
export async function replyByMessage(
  context: SessionsContext,
  channel: Channel,
  { sender, content }: { sender: string; content: string },
  caller: Caller,
): Promise<void> {
  if (channel.sessionId === undefined) return;
  const reply = readReply(parseObject(content) ?? {});
  if (reply) await castReply(context, channel, { handle: sender, reply }, caller);
}
