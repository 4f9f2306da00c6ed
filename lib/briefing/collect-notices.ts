import { mayActAs } from "@/lib/auth/grant";
import { findAsks } from "@/lib/negotiation/find-asks";
import type { Caller } from "@/lib/operations/caller";
import type { Operation } from "@/lib/operations/define";
import { tellCollisions } from "@/lib/presence/tell-collisions";
import type { Hall } from "@/lib/runtime/hall";
import { clip } from "@/lib/text/one-line";
import { describeAsk } from "./describe-ask";
import type { Ask } from "./operations";
import { tellMessages } from "./tell-messages";
import { tellTasks } from "./tell-tasks";

const MAX_NOTICES = 4;
/** They travel in a header, percent-encoded, and clients refuse headers past 16 KB. */
const MAX_CHARACTERS = 400;

/** These calls' own answers say what a session wants, in the room that they name. */
const ABOUT_SESSIONS =
  /\/(negotiation(\/await|\/reply)?|table(\/(say|pass|offers|ready|commit|change))?|sessions(\/spawn)?|agent-context|asks|news)$/;

/** What a busy agent would not otherwise see: new collisions, messages and tasks, and waiting sessions. */
export async function collectNotices(
  hall: Hall,
  { handle, isPerson, door, grant }: Caller,
  { path }: Operation,
  input?: unknown,
): Promise<string[]> {
  if (handle === undefined || hall.closing.aborted) return [];
  if (!mayActAs(grant, handle) || grant?.ended?.aborted) return [];
  try {
    const collisions = isPerson ? [] : await tellCollisions(hall, handle, grant);
    const asks = (await findAsks(hall, { handle, grant })).filter(
      (ask) => !(ABOUT_SESSIONS.test(path) && isInRoomOf(input, ask)),
    );
    const messages = isPerson ? [] : await tellMessages(hall, handle, grant);
    const tasks = isPerson ? [] : await tellTasks(hall, handle, grant);
    // A session asks again on the next call, and the others are told only once.
    return [...collisions, ...messages, ...tasks, ...asks.map((ask) => describeAsk(ask, door))]
      .slice(0, MAX_NOTICES)
      .map((notice) => clip(notice, MAX_CHARACTERS));
  } catch (error) {
    hall.logger.error(`The notices for ${handle} could not be gathered.`, error);
    return [];
  }
}

/** A call that names no room is about them all. */
function isInRoomOf(input: unknown, ask: Ask): boolean {
  const { room = ask.room } = (input ?? {}) as { room?: unknown };
  return room === ask.room || room === ask.session;
}
