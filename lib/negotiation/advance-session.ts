import { draftSteps } from "@/lib/model/draft-steps";
import { findAgenda } from "@/lib/model/find-agenda";
import type { Hall } from "@/lib/runtime/hall";
import { nextSpeaker, talkOf } from "@/lib/table/machine/select";
import { takeHostedTurn } from "@/lib/table/take-hosted-turn";
import { hasUnreadProse } from "./machine/prose";
import { situationOf } from "./machine/situation-of";
import type { MediatorThread } from "./mediator/mediator-thread";
import type { Mediation, Situation } from "./mediator/situation";
import { readBackdrop } from "./read-backdrop";
import { writeRecords } from "./records/write-records";
import { applyEvent, withSessions } from "./store/change-session";
import { findLatest, findSessions, requireLatest } from "./store/find-session";
import { readAllPreferences, writeSuggestion } from "./store/seat-secrets";
import type { StoredSession } from "./store/stored-session";

/** One seed for all, so that the same seats giving the same answers always get the same offers. */
const SEED = 1;

/**
 * Does whatever a session needs of the Hall, until it waits for its seats or is done. Every step
 * starts from the database and may be repeated, so any server can take over after a kill.
 * Needs the session's lock.
 */
export async function advanceSession(
  hall: Hall,
  mediator: MediatorThread,
  id: string,
): Promise<StoredSession | undefined> {
  for (;;) {
    const [stored] = await findSessions(hall, { id });
    if (!stored || hall.closing.aborted) return stored;
    const { phase, deadline = Infinity } = stored.session;
    const speaker = talkOf(stored.session).nextTurnAt <= Date.now() && nextSpeaker(stored.session);

    if (hall.model.name && hasUnreadProse(stored.session)) await readProse(hall, stored);
    else if (phase === "mediating") await makeMove(hall, mediator, stored);
    else if (phase === "recording") await recordAndAnnounce(hall, stored);
    else if (deadline <= Date.now()) await expire(hall, stored);
    else if (speaker) await takeHostedTurn(hall, stored, speaker.handle);
    else return stored;
  }
}

async function readProse(hall: Hall, { channel, session, revision }: StoredSession): Promise<void> {
  const findings = await findAgenda(hall, channel.room, session);
  if (hall.closing.aborted) return;
  await withSessions(hall, channel.room, async (tx) => {
    const stored = await findLatest(tx.db, channel, { revision });
    if (stored) await applyEvent(tx, stored, { type: "prose_read", findings });
  });
}

async function makeMove(hall: Hall, mediator: MediatorThread, basis: StoredSession): Promise<void> {
  const preferences = await readAllPreferences(hall.db.prisma, basis.id);
  const backdrop = await readBackdrop(hall, basis);
  const situation = situationOf(basis.session, preferences, SEED, backdrop.avoid);
  const mediation = await think(hall, mediator, situation);
  if (!mediation && hall.closing.aborted) return;

  await withSessions(hall, basis.channel.room, async (tx) => {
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
  hall: Hall,
  mediator: MediatorThread,
  situation: Situation,
): Promise<Mediation | undefined> {
  return mediator
    .mediate(situation)
    .catch(() => mediator.mediate(situation))
    .catch((error: unknown) => {
      if (!hall.closing.aborted) hall.logger.error("The mediator failed.", error);
      return undefined;
    });
}

async function recordAndAnnounce(hall: Hall, stored: StoredSession): Promise<void> {
  const { channel, session } = stored;
  const steps = await draftSteps(hall, channel.room, session);
  if (hall.closing.aborted) return;
  const records = await writeRecords(hall, stored, steps);
  await withSessions(hall, channel.room, async (tx) =>
    applyEvent(tx, await requireLatest(tx.db, channel), { type: "recorded", records }),
  );
}

async function expire(hall: Hall, { channel }: StoredSession): Promise<void> {
  await withSessions(hall, channel.room, async (tx) => {
    const stored = await findLatest(tx.db, channel);
    if (stored) await applyEvent(tx, stored, { type: "clock" });
  });
}
