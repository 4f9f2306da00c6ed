import type * as z from "zod";
import { memoryOverwritten } from "@/lib/modules/memory/contract";
import { addressOf, MESSAGE_ENTRY, type Message } from "@/lib/modules/messages/contract";
import { planChanged, tasksOutdated } from "@/lib/modules/plan/contract";
import { conflictCleared, conflictFound } from "@/lib/modules/presence/contract";
import type { NewLogEntry } from "@/lib/platform/events";
import { clearedEffects, conflictEffects } from "./conflicts";
import { ANYONE, type Effect, type Names } from "./delivery";
import { outdatedEffects, overwriteEffects } from "./memory";
import { messageEffects } from "./messages";
import { taskEffects } from "./tasks";

import { heldEffects, wakingHeld } from "./waking";

type Case = (item: object, names: Names) => Effect[];

/** Each type of event that can concern somebody. To tell of a new one, add it here. */
const CASES = new Map<string, Case>([
  [MESSAGE_ENTRY, (message, names) => messageEffects(message as Message, names)],
  on(planChanged, taskEffects),
  on(memoryOverwritten, overwriteEffects),
  on(tasksOutdated, outdatedEffects),
  on(conflictFound, conflictEffects),
  on(conflictCleared, clearedEffects),
  on(wakingHeld, heldEffects),
]);

export const TYPES_THAT_CONCERN: readonly string[] = [...CASES.keys()];

/** The one rule: whom an event concerns, and whether it needs them or only informs. */
export function effectsOf({ type, item }: NewLogEntry, names: Names): Effect[] {
  return (CASES.get(type)?.(item, names) ?? []).filter(
    (effect) =>
      "withdraw" in effect ||
      effect.to === ANYONE ||
      !effect.from ||
      !isSame(effect.to, effect.from, names),
  );
}

function isSame(one: string, other: string, { person }: Names): boolean {
  const [a, b] = [addressOf(one), addressOf(other)];
  return a === b || (person.includes(a) && person.includes(b));
}

function on<Schema extends z.ZodObject>(
  event: { readonly type: string; readonly schema: Schema },
  effects: (item: z.output<Schema>, names: Names) => Effect[],
): [string, Case] {
  return [event.type, (item, names) => effects(item as z.output<Schema>, names)];
}
