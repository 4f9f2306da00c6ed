import * as z from "zod";
import { OWNER } from "@/lib/modules/messages/contract";
import { defineEvent } from "@/lib/platform/events";
import type { Effect } from "./delivery";

/** An idle agent is left asleep although something needs it, or with no `text` no longer is. */
export const wakingHeld = defineEvent("waking_held", {
  agent_id: z.string(),
  room_name: z.string().optional(),
  text: z.string().optional(),
});

export function heldEffects({ agent_id, text }: z.output<typeof wakingHeld.schema>): Effect[] {
  const subject = `asleep ${agent_id}`;
  return [text ? { to: OWNER, kind: "status", needs: true, text, subject } : { withdraw: subject }];
}
