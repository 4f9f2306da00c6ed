import type { Message } from "@/lib/modules/messages/contract";
import { EVERYONE, type Intent, type LineView } from "@/lib/modules/sessions/contract";
import type { Narration } from "./narrate";

const VERBS: Record<Intent, string> = {
  ask: "asked",
  answer: "answered",
  trade: "proposed a trade to",
  caveat: "raised a caveat with",
  agree: "agreed with",
  disagree: "disagreed with",
};

/** Dressed as one of the mediator's records, so that it takes its place among them. */
export function lineAsMessage(session: string, line: LineView): Message {
  return {
    id: `${session} ${line.id}`,
    room_name: session,
    sender_handle: line.from,
    recipient_handle: null,
    message_type: "coordination_line",
    content: JSON.stringify(line),
    metadata: null,
    created_at: line.ts,
  };
}

export function narrateLine({ from, to, intent, text, re }: LineView): Narration {
  const hearer = to === EVERYONE ? "the table" : to;
  const verb = intent === "answer" && re === null ? "said to" : VERBS[intent];
  return { mark: "line", sentence: `${from} ${verb} ${hearer}:`, quote: text };
}
