import { countOf, spaced } from "@/components/ui/wording";
import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import type { Message } from "@/lib/modules/messages/contract";
import { readDisplayName } from "@/lib/modules/rooms/contract";
import type {
  Action,
  Answer,
  Consensus,
  LineView,
  OfferView,
  SeatView,
  Tick,
} from "@/lib/modules/sessions/contract";
import { listOf } from "@/lib/platform/text/list-of";
import { narrateLine } from "./narrate-line";
import { narrateTasks, type TaskNews } from "./narrate-tasks";

/** A coordination message in words. */
export interface Narration {
  readonly mark: Action | "join" | "line" | "task" | "ticked" | "step" | "settled" | "doubtful";
  readonly sentence: string;
  readonly offer?: OfferView | null;
  /** A seat's own words. */
  readonly quote?: string | null;
}

const PREFIX = "coordination_";

const VERBS: Record<Action, string> = {
  accept: "accepted",
  reject: "rejected the offer",
  counter_offer: "countered",
  walk_away: "walked away",
};

/** Only the mediator can post these types, so their content has the shape that it gave them. */
export function narrate({ message_type: type, content }: Message): Narration | undefined {
  if (!type.startsWith(PREFIX)) return undefined;
  const kind = type.slice(PREFIX.length);
  try {
    return narrateRecord(kind, JSON.parse(content));
  } catch {
    return noteOf(kind);
  }
}

/** A reply sent as a direct message, which the mediator's own record of it repeats. */
export function isVote({ message_type, room_name, content }: Message): boolean {
  if (message_type !== "direct" || !readDisplayName(room_name)) return false;
  try {
    const sent = JSON.parse(content) as Partial<Answer>;
    return Object.hasOwn(VERBS, sent.action ?? "") || typeof sent.offer === "object";
  } catch {
    return false;
  }
}

function narrateRecord(kind: string, record: unknown): Narration {
  switch (kind) {
    case "join": {
      const { handle, intent, position } = record as SeatView;
      return { mark: "join", sentence: `${handle} took a seat.`, quote: intent, offer: position };
    }
    case "drop":
      return {
        mark: "step",
        sentence: `The session goes on without ${(record as SeatView).handle}.`,
      };
    case "start": {
      const { participants, topic } = record as { participants: string[]; topic: string };
      return { mark: "step", sentence: `${listOf(participants)} began to negotiate “${topic}”.` };
    }
    case "line":
      return narrateLine(record as LineView);
    case "tasks":
      return narrateTasks(record as TaskNews);
    case "tick":
      return narrateTick((record as { payload: Tick }).payload);
    case "reply":
      return narrateAnswer((record as { payload: Answer }).payload);
    case "consensus":
      return narrateOutcome(record as Consensus);
    default:
      return noteOf(kind);
  }
}

function narrateTick({ round, proposer_id, current_offer, plans }: Tick): Narration {
  if (plans) return { mark: "step", sentence: `${countOf(plans.length, "plan")} to choose from.` };
  const proposer = proposer_id === MEDIATOR_HANDLE ? "the mediator" : proposer_id;
  return { mark: "step", sentence: `Round ${round}: ${proposer} offers`, offer: current_offer };
}

export function narrateAnswer(answer: Answer): Narration {
  const { handle, action, deferred_to, confidence, offer, reasoning, plan } = answer;
  const parts = [
    plan ? `${handle} chose plan ${plan}` : `${handle} ${VERBS[action]}`,
    deferred_to !== undefined && `deferring to ${deferred_to}`,
    confidence !== undefined && `${Math.round(confidence * 100)}% sure`,
  ];
  return {
    mark: action,
    sentence: `${parts.filter(Boolean).join(", ")}.`,
    offer,
    quote: reasoning,
  };
}

function narrateOutcome({ broken, reason, detail, assignments, verdict }: Consensus): Narration {
  if (broken) return { mark: "doubtful", sentence: `No agreement. ${detail}` };
  const isDoubtful = verdict === "contested" || verdict === "low_confidence";
  const quality = verdict === "not_measured" ? "" : ` (${spaced(verdict)})`;
  return {
    mark: isDoubtful ? "doubtful" : "settled",
    sentence: reason === "agreed" ? `Consensus${quality}: ${detail}` : detail,
    offer: assignments,
  };
}

function noteOf(kind: string): Narration {
  return { mark: "step", sentence: `The mediator recorded a step: ${spaced(kind)}.` };
}
