import { AGENTS, awaitIndex, declareAgents, ROOM, ROOM_PATH } from "./fill-room";
import type { Measure, Stage } from "./stage";
import { type Figure, inParallel, type Plan, timed } from "./timing";
import { Writer } from "./writer";

/** Every call names an agent, as a real one does, and so pays for its sighting. */
type Call = (stage: Stage, turn: number) => Promise<unknown>;

/** The release answered a post before it was on the disk. */
export const POST_LIMIT = 2.5;
const CLIENTS = 16;
const BURST = 10 * CLIENTS;

const writer = new Writer(3);

function get(path: string): Call {
  return ({ hall }, turn) => hall.send("GET", path, undefined, AGENTS[turn % 5]);
}

/** A prime stride reaches every note in turn. */
function keyAt({ noteCount }: Stage, turn: number): string {
  return Writer.key((turn * 7919) % noteCount);
}

function write(keyOf: (stage: Stage, turn: number) => string): Call {
  return (stage, turn) => {
    const item = { key: keyOf(stage, turn), value: writer.note(), created_by: AGENTS[0] };
    return stage.hall.send("POST", `${ROOM_PATH}/memory`, { items: [item] }, AGENTS[0]);
  };
}

export const readMemory: Call = (stage, turn) =>
  get(`${ROOM_PATH}/memory/${keyAt(stage, turn)}`)(stage, turn);
export const listMemories = get(`${ROOM_PATH}/memory?limit=50`);
export const listMessages = get(`${ROOM_PATH}/messages?limit=50`);
export const readLedger = get(`${ROOM_PATH}/messages?status=open`);
export const readBriefing = get(`${ROOM_PATH}/agent-context?handle=${AGENTS[0]}`);
export const readPresence = get("/api/presences");
export const reviseMemory = write(keyAt);

export const postMessage: Call = ({ hall }, turn) =>
  hall.send("POST", `${ROOM_PATH}/messages`, {
    sender_handle: AGENTS[turn % 5],
    content: writer.sentence(),
  });

export const search: Call = ({ hall }) =>
  hall.send("POST", `${ROOM_PATH}/memory/search`, { query: writer.query() }, AGENTS[0]);

/** A hundred requests in the proportions of a working team. */
const MIX = (
  [
    [readMemory, 54],
    [listMemories, 10],
    [listMessages, 10],
    [readLedger, 5],
    [readPresence, 5],
    [readBriefing, 5],
    [search, 5],
    [postMessage, 5],
    [reviseMemory, 1],
  ] as const
).flatMap(([call, share]) => Array<Call>(share).fill(call));

export function workAsATeam(stage: Stage, requests: number): Promise<void> {
  return inParallel(requests, 4, async (turn) => MIX[(turn * 37) % MIX.length]?.(stage, turn));
}

/** A note is embedded after its write has been answered. */
function withEmbedding({ hall }: Stage): Pick<Plan, "settle"> {
  return { settle: () => awaitIndex(hall, ROOM) };
}

function measure(
  name: string,
  growth: Measure["growth"],
  call: Call,
  turns = 100,
  more?: typeof withEmbedding,
): Measure {
  return {
    name,
    baseline: "empty route",
    growth,
    async take(stage) {
      await declareAgents(stage.hall);
      const work = (turn: number): Promise<number> => timed(() => call(stage, turn));
      return stage.compare(work, { blocks: 9, turns, ...more?.(stage) });
    },
  };
}

export const READS: readonly Measure[] = [
  measure("Read a memory", 1.5, readMemory),
  measure("List 50 memories", 1.5, listMemories),
  measure("The latest 50 messages", 1.5, listMessages),
  measure("The open ledger", 1.5, readLedger),
  measure("The briefing", 1.5, readBriefing),
  measure("Presence with 50 agents", 1.5, readPresence),
  measure("Hybrid search", 2.5, search, 50),
];

/** After the reads, and few enough that they leave the room near its size. */
export const WRITES: readonly Measure[] = [
  measure("Write over a memory", 1.5, reviseMemory, 20, withEmbedding),
  measure(
    "Write a new memory",
    1.5,
    write(({ noteCount }, turn) => Writer.key(noteCount + turn)),
    10,
    withEmbedding,
  ),
  {
    name: "The briefing, just after a write",
    baseline: "empty route",
    growth: 1.5,
    take(stage: Stage): Promise<Figure> {
      const work = async (turn: number): Promise<number> => {
        await reviseMemory(stage, turn);
        return timed(() => readBriefing(stage, turn));
      };
      return stage.compare(work, { blocks: 5, turns: 20, ...withEmbedding(stage) });
    },
  },
  { ...measure("Post a message", 1.5, postMessage, 50), limit: POST_LIMIT },
  {
    name: `Post from ${CLIENTS} clients, per message`,
    baseline: "empty route",
    limit: POST_LIMIT,
    growth: 1.5,
    take(stage: Stage): Promise<Figure> {
      const burst = (): Promise<void> => inParallel(BURST, CLIENTS, (at) => postMessage(stage, at));
      return stage.compare(() => timed(burst), { blocks: 7, turns: 1, batch: BURST });
    },
  },
];
