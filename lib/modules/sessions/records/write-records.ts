import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { listFolder, reviseMemory } from "@/lib/modules/memory";
import { requireRoom, type Room } from "@/lib/modules/rooms";
import { isOutage, toHallError } from "@/lib/platform/errors/to-hall-error";
import { pairsInOrder } from "../agenda/agenda";
import { attachmentsOf } from "../agenda/attachments";
import { activeHandles, outcomeOf, titleOf } from "../machine/select";
import type { Records } from "../machine/session";
import type { Offer } from "../mediator/situation";
import { updatePrior } from "../priors/prior";
import { qualityOf } from "../quality/measure-quality";
import type { SessionsContext } from "../service";
import type { StoredSession } from "../store/stored-session";
import { tableChoices } from "../table/machine/changing";
import { findAmended } from "../table/store/linked-sessions";
import { signedLinesOf } from "../table/store/signers";
import { compilePlan, hasSteps, TASKS_KEY } from "./compile-plan";
import type { Agreement, Step } from "./decision-lines";
import { decisionRecord, withAmendment } from "./decision-record";
import { episodeRecord } from "./episode-record";
import { decisionKey, DECISIONS_FOLDER, priorKey } from "./keys";
import { supersedeEarlier } from "./supersede-earlier";

/**
 * Writes the outcome's files. Each write leaves alone what an earlier attempt finished, so after a
 * crash it is simply run again. A file that cannot be written is reported and holds nothing up.
 */
export async function writeRecords(
  context: SessionsContext,
  stored: StoredSession,
  steps: readonly Step[] = [],
): Promise<Records> {
  const { session, shortId } = stored;
  const { room } = stored.channel;
  const warnings: string[] = [];

  const attempt = async (key: string, write: () => Promise<unknown>): Promise<boolean> => {
    try {
      await requireRoom(context, room.name);
      await write();
      return true;
    } catch (error) {
      const refusal = toHallError(error);
      if (refusal.kind === "internal" || isOutage(error)) throw error;
      const warning = `${key}.md was not written. ${refusal.message}`;
      context.logger.warn(`${stored.channel.name}: ${warning}`);
      warnings.push(warning);
      return false;
    }
  };
  const revise = (key: string, change: (body?: string) => string | undefined): Promise<boolean> =>
    attempt(key, () => reviseMemory(context, room, key, MEDIATOR_HANDLE, change));

  const signed = await signedLinesOf(context.db.prisma, stored);
  for (const { key, body } of episodeRecord(stored, signed))
    await revise(key, (old) => old ?? body);
  const { assignments } = outcomeOf(session);
  if (!assignments) return { planFile: null, decisionKey: null, warnings };

  const topic = titleOf(session);
  const key = decisionKey(topic, shortId);
  // First, so that the change's own record is the newer.
  for (const earlier of await findAmended(context, stored)) {
    const amended = decisionKey(topic, earlier.shortId);
    await revise(amended, (old) => old && withAmendment(old, amended, stored));
  }
  const hasDecision = await revise(key, (old) => old ?? decisionRecord(stored, assignments));
  const agreement = { ...agreementOf(stored, assignments), steps };
  // A change at a Table amends its agreement, which holds in all else.
  for (const id of hasDecision && !session.table?.change ? agreement.supersedes : []) {
    const old = decisionKey(topic, id);
    if (id === shortId) continue;
    await attempt(old, () => supersedeEarlier(context, room, old, key, agreement.choices));
  }
  let plan = "";
  const hasPlan = await revise(TASKS_KEY, (body = "") => (plan = compilePlan(body, agreement)));
  const planSource = hasSteps(plan, agreement) ? "model" : "rules";
  const { metrics } = qualityOf(session);
  if (metrics)
    await attempt(priorKey(topic), () => updatePrior(context, room, topic, shortId, metrics));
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
    choices: tableChoices(session) ?? pairsInOrder(session.agenda, assignments),
    seats: activeHandles(session),
    attachments: attachmentsOf(assignments, session.attachments),
    supersedes: agreementsOn(channel.room, topic),
  };
}

/** Their short ids. They are known by their decision files, which come along when a room is cloned. */
export function agreementsOn(room: Room, topic: string): string[] {
  const prefix = decisionKey(topic, "");
  const keys = [...listFolder(room.dir, DECISIONS_FOLDER).files.keys()];
  return keys.filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
}
