import type { Message } from "@/lib/modules/messages/contract";
import { isVote, narrate, type Narration } from "./narrate";

export interface Entry {
  readonly message: Message;
  /** Present for the mediator's records, whose content is JSON. */
  readonly narration?: Narration;
}

/** The list is made again for every new message, and a tick is kilobytes of JSON. */
const narrations = new WeakMap<Message, Narration | undefined>();

/** Every seat gets a tick of its own, which to a reader are one event: the round's opening. */
export function toEntries(messages: readonly Message[], lines: readonly Message[]): Entry[] {
  const entries = interleave(messages, lines)
    .filter((message) => !isVote(message))
    .map((message) => {
      if (!narrations.has(message)) narrations.set(message, narrate(message));
      return { message, narration: narrations.get(message) };
    });
  return entries.filter((entry, index) => !isSameOpening(entry, entries[index + 1]));
}

/** Newest first. A line older than every message waits until its neighbours have been loaded. */
function interleave(messages: readonly Message[], lines: readonly Message[]): Message[] {
  const left = lines.toSorted((a, b) => a.created_at.localeCompare(b.created_at));
  return messages.flatMap((message) => {
    const newer = left.findLastIndex(({ created_at }) => created_at <= message.created_at) + 1;
    return [...left.splice(newer).reverse(), message];
  });
}

function isSameOpening(entry: Entry, older: Entry | undefined): boolean {
  return (
    entry.message.message_type === "coordination_tick" &&
    entry.message.room_name === older?.message.room_name &&
    entry.narration?.sentence === older.narration?.sentence
  );
}
