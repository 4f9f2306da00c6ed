import { findPrecedents } from "@/lib/modules/graph";
import { readPlan } from "@/lib/modules/plan";
import { isOpen } from "@/lib/modules/plan/contract";
import { isOutage, toHallError } from "@/lib/platform/errors/to-hall-error";
import { clip } from "@/lib/platform/text/one-line";
import { adoptOffer } from "./machine/offers";
import { activeHandles, settledOffer, titleOf } from "./machine/select";
import { findPrior } from "./priors/prior";
import type { SessionsContext } from "./service";
import type { Backdrop, StoredSession } from "./store/stored-session";

/** Every seat's model reads these in every round, so a long plan must not flood the tick. */
const MAX_TASKS = 50;
const MAX_TASK_LENGTH = 600;

/** What the coming round's ticks will say of the room. A room that cannot be read says nothing. */
export async function readBackdrop(
  context: SessionsContext,
  stored: StoredSession,
): Promise<Backdrop> {
  const { session } = stored;
  const { room } = stored.channel;
  const settled = settledOffer(session);
  const coming = settled ? adoptOffer(session, settled.offer) : session;
  const topic = titleOf(coming);
  const matter = { topic, agenda: coming.agenda, seats: activeHandles(session) };
  try {
    const { tasks } = await readPlan(context, room);
    const open = tasks.filter(isOpen).map((task) => clip(task.text, MAX_TASK_LENGTH));
    const leftOut = open.length - MAX_TASKS;
    return {
      openTasks: leftOut > 0 ? [...open.slice(0, MAX_TASKS), `… and ${leftOut} more`] : open,
      teamPrior: await findPrior(context, room, topic),
      ...(await findPrecedents(context, room, matter)),
    };
  } catch (error) {
    if (toHallError(error).kind === "internal" || isOutage(error)) throw error;
    return { openTasks: [] };
  }
}
