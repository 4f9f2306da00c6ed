import { printAside } from "@/lib/agent-clients/print";
import { eventOf, type Message, questionOf } from "@/lib/modules/messages/contract";
import type { Answer, Consensus, Tick } from "@/lib/modules/sessions/contract";
import { ago } from "@/lib/platform/text/format";
import { oneLine } from "@/lib/platform/text/one-line";
import { describeAnswer, describeOffer, describeOutcome } from "./describe-session";

/** Enough of an id for the Hall to find the message by. */
export function shortId({ id }: Message): string {
  return id.slice(0, 8);
}

export function warnOf({ warnings = [] }: { warnings?: readonly string[] }): void {
  printAside(warnings.map((warning) => `warning: ${warning}`));
}

/** Later lines are indented, so that no text can pose as another's message. */
export function describeMessage(message: Message): string {
  const lines = describeCoordination(message) ?? describePost(message).split(/\r?\n/);
  return lines.join("\n    ");
}

function describePost(message: Message): string {
  const { sender_handle: sender, recipient_handle: recipient, content } = message;
  const event = eventOf(message);
  const mover = message.moved_by && `by ${message.moved_by}`;
  const label =
    event && [event.kind, shortId(message), event.status, mover].filter(Boolean).join(" ");
  const options = questionOf(message)?.options.join(" | ");

  return `${sender}${recipient ? ` to ${recipient}` : ""}: ${label ? `[${label}] ` : ""}${content}${options ? ` (${options})` : ""}`;
}

/** Only the mediator can post these types, so their content is JSON of a known shape. */
function describeCoordination({ message_type: type, content }: Message): string[] | undefined {
  const read = <Content>(): Content => JSON.parse(content) as Content;
  switch (type) {
    case "coordination_join": {
      const { handle, intent, position } = read<Tick["positions"][number]>();
      const stated = [intent, position && describeOffer(position)].filter(Boolean).join(" · ");
      return [oneLine(`${handle} joined${stated ? `: ${stated}` : ""}`)];
    }
    case "coordination_drop":
      return [`${read<{ handle: string }>().handle} was dropped from the session`];
    case "coordination_start": {
      const { topic, participants } = read<{ topic: string; participants: string[] }>();
      return [oneLine(`Negotiation started (${participants.join(", ")}): ${topic}`)];
    }
    case "coordination_tick": {
      const { round, proposer_id, current_offer, issues } = read<{ payload: Tick }>().payload;
      return [`Round ${round}: ${proposer_id} offers ${describeOffer(current_offer, issues)}`];
    }
    case "coordination_reply":
      return [describeAnswer(read<{ payload: Answer }>().payload)];
    case "coordination_consensus": {
      const consensus = read<Consensus>();
      return describeOutcome(consensus, consensus);
    }
    default:
      return undefined;
  }
}

export function describeDated(message: Message): string {
  return `${ago(message.created_at)}  ${describeMessage(message)}`;
}
