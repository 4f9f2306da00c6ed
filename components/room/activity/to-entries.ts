import type { Message } from "@/lib/messages/message";
import { isVote, type Narration, narrate } from "./narrate";

export interface Entry {
  readonly message: Message;
  /** Present for the mediator's records, whose content is JSON. */
  readonly narration?: Narration;
}

/** The list is made again for every new message, and a tick is kilobytes of JSON. */
const narrations = new WeakMap<Message, Narration | undefined>();

/** Every seat gets a tick of its own, which to a reader are one event: the round's opening. */
export function toEntries(messages: readonly Message[]): Entry[] {
  const entries = messages
    .filter((message) => !isVote(message))
    .map((message) => {
      if (!narrations.has(message)) narrations.set(message, narrate(message));
      return { message, narration: narrations.get(message) };
    });
  return entries.filter((entry, index) => !isSameOpening(entry, entries[index + 1]));
}

function isSameOpening(entry: Entry, older: Entry | undefined): boolean {
  return (
    entry.message.message_type === "coordination_tick" &&
    entry.message.room_name === older?.message.room_name &&
    entry.narration?.sentence === older.narration?.sentence
  );
}
