import type * as z from "zod";
import type { conflictCleared, conflictFound } from "@/lib/modules/presence/contract";
import type { Effect } from "./delivery";

/** One that git has not tried is only a guess, and no reason to wake anybody. */
export function conflictEffects(item: z.output<typeof conflictFound.schema>): Effect[] {
  const { agent_id: to, tried: needs, from, text } = item;
  return [{ to, kind: "conflict", needs, from, text, subject: subjectOf(item) }];
}

/** Nobody needs to hear of a conflict that is over. */
export function clearedEffects(item: z.output<typeof conflictCleared.schema>): Effect[] {
  return [{ withdraw: subjectOf(item) }];
}

function subjectOf({ conflict_id: id }: { conflict_id: string }): string {
  return `conflict ${id}`;
}
