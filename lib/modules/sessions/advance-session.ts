import { hasUnreadProse } from "./machine/prose";
import { situationOf } from "./machine/situation-of";
import type { MediatorThread } from "./mediator/mediator-thread";
import type { Mediation, Situation } from "./mediator/situation";
import { draftSteps } from "./prompts/draft-steps";
import { findAgenda } from "./prompts/find-agenda";
import { readBackdrop } from "./read-backdrop";
import { writeRecords } from "./records/write-records";
import type { SessionsContext } from "./service";
import { applyEvent, withSessions } from "./store/change-session";
import { findLatest, findSessions, requireLatest } from "./store/find-session";
import { readAllPreferences, writeSuggestion } from "./store/seat-secrets";
import type { StoredSession } from "./store/stored-session";
import { nextSpeaker, talkOf } from "./table/machine/select";
import { takeHostedTurn } from "./table/take-hosted-turn";

/** One seed for all, so that the same seats giving the same answers always get the same offers. */
const SEED = 1;

/**
 * Does whatever a session needs of the Hall, until it waits for its seats or is done. Every step
 * starts from the database and may be repeated, so any server can take over after a kill.
 * Needs the session's lock.
 */
export async function advanceSession(
  context: SessionsContext,
  mediator: MediatorThread,
  id: string,
): Promise<StoredSession | undefined> {
  for (;;) {
    const [stored] = await findSessions(context, { id });
    if (!stored || context.closing.aborted) return stored;
    const { phase, deadline = Infinity } = stored.session;
    const speaker = talkOf(stored.session).nextTurnAt <= Date.now() && nextSpeaker(stored.session);

    if (context.llm.name && hasUnreadProse(stored.session)) await readProse(context, stored);
    else if (phase === "mediating") await makeMove(context, mediator, stored);
    else if (phase === "recording") await recordAndAnnounce(context, stored);
    else if (deadline <= Date.now()) await expire(context, stored);
    else if (speaker) await takeHostedTurn(context, stored, speaker.handle);
    else return stored;
  }
}

async function readProse(
  context: SessionsContext,
  { channel, session, revision }: StoredSession,
): Promise<void> {
  const findings = await findAgenda(context, channel.room, session);
  if (context.closing.aborted) return;
  await withSessions(context, channel.room, async (tx) => {
    const stored = await findLatest(tx.db, channel, { revision });
    if (stored) await applyEvent(tx, stored, { type: "prose_read", findings });
  });
}

async function makeMove(
  context: SessionsContext,
  mediator: MediatorThread,
  basis: StoredSession,
): Promise<void> {
  const preferences = await readAllPreferences(context.db.prisma, basis.id);
  const backdrop = await readBackdrop(context, basis);
  const situation = situationOf(basis.session, preferences, SEED, backdrop.avoid);
  const mediation = await think(context, mediator, situation);
  if (!mediation && context.closing.aborted) return;

  await withSessions(context, basis.channel.room, async (tx) => {
    const stored = await findLatest(tx.db, basis.channel, { revision: basis.revision });
    if (!stored) return;
    if (!mediation) {
      const note = "The mediator failed twice. The server's log has the cause.";
      await applyEvent(tx, stored, { type: "abort", note });
      return;
    }
    if (mediation.kind === "offer") await writeSuggestion(tx.db, stored.id, mediation);
    await applyEvent(tx, { ...stored, backdrop }, { type: "mediated", mediation });
  });
}

/** A second try covers a thread that died. Past that, ending the session beats hanging it. */
function think(
  context: SessionsContext,
  mediator: MediatorThread,
  situation: Situation,
): Promise<Mediation | undefined> {
  return mediator
    .mediate(situation)
    .catch(() => mediator.mediate(situation))
    .catch((error: unknown) => {
      if (!context.closing.aborted) context.logger.error("The mediator failed.", error);
      return undefined;
    });
}

async function recordAndAnnounce(context: SessionsContext, stored: StoredSession): Promise<void> {
  const { channel, session } = stored;
  const steps = await draftSteps(context, channel.room, session);
  if (context.closing.aborted) return;
  const records = await writeRecords(context, stored, steps);
  await withSessions(context, channel.room, async (tx) =>
    applyEvent(tx, await requireLatest(tx.db, channel), { type: "recorded", records }),
  );
}

async function expire(context: SessionsContext, { channel }: StoredSession): Promise<void> {
  await withSessions(context, channel.room, async (tx) => {
    const stored = await findLatest(tx.db, channel);
    if (stored) await applyEvent(tx, stored, { type: "clock" });
  });
}
