import type { Channel } from "@/lib/modules/rooms";
import type { Transaction } from "@/lib/platform/bus/bus";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import type { ParsedInputOf } from "@/lib/platform/operations/define";
import type { SessionsContext } from "../service";
import { withSessions } from "../store/change-session";
import { requireLatest } from "../store/find-session";
import type { StoredSession } from "../store/stored-session";
import { requireSeated } from "./machine/edit";
import { talkOf } from "./machine/select";
import type { Saying } from "./machine/step-table";
import type { sayLine } from "./operations";
import { type Refusal, screenLine } from "./privacy/screen-line";
import { heldBack } from "./review-chat";
import type { SayEnvelope } from "./schemas/signed";
import type { LineView } from "./schemas/talk";
import { isSignedBy } from "./signing/jws";
import { sendLine, signForSeat, stopLine } from "./speak";
import { identify } from "./store/identify";
import { readVault } from "./store/vault";
import { lineView } from "./views/talk";

export function sayAsSeat(
  context: SessionsContext,
  channel: Channel,
  input: ParsedInputOf<typeof sayLine>,
  caller: Caller,
): Promise<LineView> {
  return speak(context, channel, async (tx, stored) => {
    const { handle, agentDoor } = await identify(tx.db, stored, input.handle, caller);
    if (requireSeated(stored.session, handle).publicKey !== undefined) {
      throw new HallError(
        "conflict",
        `${handle} joined with a public_key, so the Hall cannot sign for it. Send a signed coalition.say, to table/envelopes or as an A2A data part.`,
        { code: "signs_for_itself" },
      );
    }
    return { ...(await signForSeat(tx, stored, handle, input)), agentDoor };
  });
}

export function takeSignedLine(
  context: SessionsContext,
  channel: Channel,
  envelope: SayEnvelope,
): Promise<LineView> {
  return speak(context, channel, async (_, { id, shortId, channel: { name }, session }) => {
    const { handle, publicKey } = requireSeated(session, envelope.sender);
    if (publicKey === undefined || !(await isSignedBy(envelope, publicKey))) {
      throw new HallError(
        "forbidden",
        publicKey
          ? `The signature is not that of ${handle}. Sign the RFC 8785 form of event_id, type, session, sender and payload as a detached JWS.`
          : `${handle} joined without a public_key, so the Hall signs for it. Use table/say, or the say tool.`,
        { code: "bad_signature" },
      );
    }
    if (![name, id, shortId].includes(envelope.session)) {
      throw new HallError(
        "invalid",
        `session: the line is signed for another session. This one is ${name}.`,
        {
          code: "wrong_session",
        },
      );
    }
    return { handle, envelope, publicKey };
  });
}

/** A stop is committed before the sender is refused, so that the room sees it. */
async function speak(
  context: SessionsContext,
  channel: Channel,
  prepare: (tx: Transaction, stored: StoredSession) => Promise<Saying>,
): Promise<LineView> {
  const { stored, id, refusal } = await withSessions(context, channel.room, async (tx) => {
    const before = await requireLatest(tx.db, channel);
    const saying = await prepare(tx, before);
    return { id: saying.envelope.event_id, ...(await deliver(tx, before, saying)) };
  });
  if (refusal) throw heldBack(refusal);
  await context.sessions.settle(stored);

  const line = talkOf(stored.session).lines.find(({ signed }) => signed.event_id === id);
  if (!line) throw new Error("The line is not in the thread.");
  return lineView(stored.session, line);
}

async function deliver(
  tx: Transaction,
  stored: StoredSession,
  saying: Saying,
): Promise<{ stored: StoredSession; refusal?: Refusal }> {
  const { handle, envelope } = saying;
  const { lines, stops } = talkOf(stored.session);
  const first = lines.find(({ signed }) => signed.event_id === envelope.event_id)?.signed;
  if (first?.sender === handle) return { stored };

  const vault = await readVault(tx.db, stored, handle);
  const refusal = screenLine(stored.session, handle, vault, envelope.payload.text);
  const wasStopped = stops.some(({ id }) => id === envelope.event_id);
  if (first || (wasStopped && !refusal)) {
    throw new HallError("conflict", "Another line has used that event_id. Give this one its own.", {
      code: "event_id_reused",
    });
  }
  if (!refusal) return { stored: await sendLine(tx, stored, saying) };
  return { stored: wasStopped ? stored : await stopLine(tx, stored, saying, refusal), refusal };
}
