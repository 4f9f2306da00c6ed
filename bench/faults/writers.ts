import type { Dice } from "@/bench/mediator/dice";
import { deleteMemory, writeMemories } from "@/lib/modules/memory/contract";
import { postMessage, setEventStatus } from "@/lib/modules/messages/contract";
import { addTask, claimTask, getPlan, releaseTask, toggleTask } from "@/lib/modules/plan/contract";
import {
  awaitNegotiation,
  getNegotiation,
  joinSession,
  replyToTick,
  spawnSession,
} from "@/lib/modules/sessions/contract";
import type { Client } from "@/lib/transports/client/client";
import type { Ledger } from "./ledger";
import { readSeal, seal } from "./sealed-text";

export const ROOM = "faults";
export const NOTES = "notes/";
export const ISSUES = { store: ["files", "rows"], day: ["monday", "friday"] };

const SEATS = ["planner", "reviewer"];
const NOTES_EACH = 12;
const A_DAY_S = 86_400;

export interface Turn {
  readonly client: Client;
  readonly ledger: Ledger;
  readonly dice: Dice;
  /** The writer's own. It keeps to the notes and tasks of that name. */
  readonly handle: string;
  /** A name that no other turn has. */
  readonly label: string;
}

export type Writer = (turn: Turn) => Promise<unknown>;

/** They all work in one room at once. */
export const WRITERS: readonly Writer[] = [
  writeNotes,
  writeNotes,
  workOnPlan,
  workOnPlan,
  postMessages,
  negotiate,
];

async function writeNotes({ client, ledger, dice, handle, label }: Turn): Promise<unknown> {
  const own = Array.from({ length: NOTES_EACH }, (_, at) => `${NOTES}${handle}/${at % 3}/${at}`);
  const keys = dice.shuffle(own).slice(0, dice.fraction() < 0.3 ? dice.between(2, 6) : 1);

  const key = keys.find((candidate) => ledger.get(`memory: ${candidate}`));
  if (key && dice.fraction() < 0.2) {
    const call = (): Promise<void> => client.call(deleteMemory, { room: ROOM, key, handle });
    return ledger.write("deletes", { [`memory: ${key}`]: undefined }, call);
  }

  const items = keys.map((key) => {
    const value = seal(`${label} wrote ${key}. `.repeat(2 ** dice.between(0, 9)));
    return { key, value, created_by: handle };
  });
  const change = items.map(({ key, value }) => [`memory: ${key}`, readSeal(value)]);
  return ledger.write(items.length > 1 ? "batches" : "memories", Object.fromEntries(change), () =>
    client.call(writeMemories, { room: ROOM, items }),
  );
}

async function workOnPlan({ client, ledger, dice, handle, label }: Turn): Promise<unknown> {
  const plan = await client.call(getPlan, { room: ROOM });
  const [task] = dice.shuffle(plan.tasks.filter(({ slug, done }) => slug === handle && !done));
  if (!task || dice.fraction() < 0.25) {
    return ledger.write("tasks", { [`task: ${label}`]: "open" }, () =>
      client.call(addTask, { room: ROOM, slug: handle, text: label, handle }),
    );
  }

  const fact = `task: ${task.text}`;
  const input = { room: ROOM, id: task.id, expect_text: task.text, handle };
  if (task.claimed_by === null) {
    return ledger.write("claims", { [fact]: `claimed by ${handle}` }, () =>
      client.call(claimTask, { ...input, ttl_seconds: A_DAY_S }),
    );
  }
  return dice.fraction() < 0.3
    ? ledger.write("releases", { [fact]: "open" }, () => client.call(releaseTask, input))
    : ledger.write("ticks", { [fact]: "done" }, () => client.call(toggleTask, input));
}

async function postMessages({ client, ledger, dice, handle, label }: Turn): Promise<unknown> {
  const fact = `message: ${label}`;
  const draft = { room: ROOM, sender_handle: handle, content: label };
  if (dice.fraction() < 0.6) {
    return ledger.write("messages", { [fact]: "posted" }, () => client.call(postMessage, draft));
  }

  const { id } = await ledger.write("events", { [fact]: "open" }, () =>
    client.call(postMessage, { ...draft, message_type: "event", metadata: { kind: "action" } }),
  );
  return ledger.write("events", { [fact]: "resolved" }, () =>
    client.call(setEventStatus, { room: ROOM, id, status: "resolved" }),
  );
}

/** Takes the room's session one step on from wherever a kill left it. */
async function negotiate({ client, ledger, dice, label }: Turn): Promise<unknown> {
  const status = await client.call(getNegotiation, { room: ROOM });
  const { topic, round } = status;
  if (!status.active) {
    return ledger.write("sessions", { [`session: ${label}`]: "opened" }, () =>
      client.call(spawnSession, { room: ROOM, topic: label, issues: ISSUES, expect: SEATS }),
    );
  }

  const absent = SEATS.find((seat) => !status.participants.includes(seat));
  if (absent) {
    return ledger.write("joins", { [`seat: ${topic}, ${absent}`]: "taken" }, () =>
      client.call(joinSession, { room: ROOM, agent_handle: absent }),
    );
  }

  const [handle] = status.pending_replies;
  if (!handle)
    return client.call(awaitNegotiation, { room: ROOM, handle: "planner", timeout_s: 1 });
  const action = round === 1 && dice.fraction() < 0.3 ? "reject" : "accept";
  return ledger.write("replies", { [`reply: ${topic}, ${round}, ${handle}`]: action }, () =>
    client.call(replyToTick, { room: ROOM, handle, action, round, confidence: 0.8 }),
  );
}
