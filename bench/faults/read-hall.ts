import { listMemories, type MemoryView } from "@/lib/modules/memory/contract";
import { listMessages, type Message } from "@/lib/modules/messages/contract";
import { getPlan, type Task } from "@/lib/modules/plan/contract";
import { getSession, listSessions, type SessionDetail } from "@/lib/modules/sessions/contract";
import type { Client } from "@/lib/transports/client/client";
import type { Facts } from "./ledger";
import { readSeal } from "./sealed-text";
import { NOTES, ROOM } from "./writers";

const PAGE = 200;

/** The room, as the Hall's own API gives it. */
export interface Contents {
  readonly memories: readonly MemoryView[];
  readonly tasks: readonly Task[];
  readonly messages: readonly Message[];
  readonly outcomes: readonly Message[];
  readonly sessions: readonly SessionDetail[];
}

/** A listing comes from the index alone, where reading one memory would mend its row first. */
export function readIndex(client: Client): Promise<MemoryView[]> {
  return readPages((page) => client.call(listMemories, { room: ROOM, ...page }));
}

export async function readContents(client: Client): Promise<Contents> {
  const readMessages = (filter: object): Promise<Message[]> =>
    readPages(async (page) => {
      return (await client.call(listMessages, { room: ROOM, ...filter, ...page })).messages;
    });
  // Sessions first: one that is seen to have ended has its tasks and its message by then.
  const sessions = await readPages((page) =>
    client.call(listSessions, { parent_room: ROOM, ...page }),
  );
  return {
    sessions: await Promise.all(sessions.map(({ id }) => client.call(getSession, { id }))),
    memories: await readIndex(client),
    tasks: (await client.call(getPlan, { room: ROOM })).tasks,
    messages: await readMessages({ exclude_type: "coordination_*" }),
    outcomes: await readMessages({ message_type: "coordination_consensus" }),
  };
}

/** In the words that the writers use. */
export function factsOf({ memories, tasks, messages, sessions }: Contents): Facts {
  const facts = new Map<string, string>();
  const add = (fact: string, value: string): void =>
    void facts.set(fact, facts.has(fact) ? "there twice" : value);

  for (const { key, content_text } of memories) {
    if (key.startsWith(NOTES)) add(`memory: ${key}`, readSeal(content_text) ?? "torn");
  }
  for (const { slug, text, done, claimed_by } of tasks) {
    const claim = claimed_by && `claimed by ${claimed_by}`;
    if (slug !== "tasks") add(`task: ${text}`, done ? "done" : (claim ?? "open"));
  }
  for (const { content, metadata } of messages) {
    add(`message: ${content}`, String(metadata?.status ?? "posted"));
  }
  for (const { topic, participants, rounds } of sessions) {
    add(`session: ${topic}`, "opened");
    for (const handle of participants) add(`seat: ${topic}, ${handle}`, "taken");
    for (const { round, answers } of rounds) {
      for (const { handle, action } of answers) add(`reply: ${topic}, ${round}, ${handle}`, action);
    }
  }
  return facts;
}

async function readPages<Item>(
  read: (page: { limit: number; offset: number }) => Promise<Item[]>,
): Promise<Item[]> {
  const items: Item[] = [];
  for (;;) {
    const page = await read({ limit: PAGE, offset: items.length });
    items.push(...page);
    if (page.length < PAGE) return items;
  }
}
