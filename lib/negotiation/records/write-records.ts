import { isOutage, toHallError } from "@/lib/errors/to-hall-error";
import { reviseMemory } from "@/lib/memory/revise-memory";
import { MEDIATOR_HANDLE } from "@/lib/messages/message";
import { requireRoom } from "@/lib/rooms/find-room";
import type { Hall } from "@/lib/runtime/hall";
import { changedChoices } from "@/lib/table/machine/changing";
import { findAmended } from "@/lib/table/store/linked-sessions";
import { signedLinesOf } from "@/lib/table/store/signers";
import { pairsInOrder } from "../agenda/agenda";
import { activeHandles, outcomeOf, titleOf } from "../machine/select";
import type { Records } from "../machine/session";
import type { Offer } from "../mediator/situation";
import { updatePrior } from "../priors/update-prior";
import { qualityOf } from "../quality/measure-quality";
import type { StoredSession } from "../store/stored-session";
import { agreementsOn } from "./agreements-on";
import { type Agreement, compilePlan, hasSteps, type Step, TASKS_KEY } from "./compile-plan";
import { decisionRecord, withAmendment } from "./decision-record";
import { episodeRecord } from "./episode-record";
import { decisionKey, priorKey } from "./keys";

/**
 * Writes the outcome's files. Each write leaves alone what an earlier attempt finished, so after a
 * crash it is simply run again. A file that cannot be written is reported and holds nothing up.
 */
export async function writeRecords(
  hall: Hall,
  stored: StoredSession,
  steps: readonly Step[] = [],
): Promise<Records> {
  const { session, shortId } = stored;
  const { room } = stored.channel;
  const warnings: string[] = [];

  const attempt = async (key: string, write: () => Promise<unknown>): Promise<boolean> => {
    try {
      await requireRoom(hall, room.name);
      await write();
      return true;
    } catch (error) {
      const refusal = toHallError(error);
      if (refusal.kind === "internal" || isOutage(error)) throw error;
      const warning = `${key}.md was not written. ${refusal.message}`;
      hall.logger.warn(`${stored.channel.name}: ${warning}`);
      warnings.push(warning);
      return false;
    }
  };
  const revise = (key: string, change: (body?: string) => string | undefined): Promise<boolean> =>
    attempt(key, () => reviseMemory(hall, room, key, MEDIATOR_HANDLE, change));

  const signed = await signedLinesOf(hall.db.prisma, stored);
  for (const { key, body } of episodeRecord(stored, signed))
    await revise(key, (old) => old ?? body);
  const { assignments } = outcomeOf(session);
  if (!assignments) return { planFile: null, decisionKey: null, warnings };

  const topic = titleOf(session);
  const key = decisionKey(topic, shortId);
  // First, so that the change's own record is the newer.
  for (const earlier of await findAmended(hall, stored)) {
    const amended = decisionKey(topic, earlier.shortId);
    await revise(amended, (old) => old && withAmendment(old, amended, stored));
  }
  const hasDecision = await revise(key, (old) => old ?? decisionRecord(stored, assignments));
  const agreement = { ...agreementOf(stored, assignments), steps };
  let plan = "";
  const hasPlan = await revise(TASKS_KEY, (body = "") => (plan = compilePlan(body, agreement)));
  const planSource = hasSteps(plan, agreement) ? "model" : "rules";
  const { metrics } = qualityOf(session);
  if (metrics)
    await attempt(priorKey(topic), () => updatePrior(hall, room, topic, shortId, metrics));
  return {
    planFile: hasPlan ? `${TASKS_KEY}.md` : null,
    planSource: hasPlan ? planSource : undefined,
    decisionKey: hasDecision ? key : null,
    warnings,
  };
}

function agreementOf({ session, shortId, channel }: StoredSession, assignments: Offer): Agreement {
  const topic = titleOf(session);
  return {
    topic,
    shortId,
    choices: changedChoices(session) ?? pairsInOrder(session.agenda, assignments),
    seats: activeHandles(session),
    supersedes: agreementsOn(channel.room, topic),
  };
}
