import {
  acceptInvite,
  advanceTable,
  commitToPlan,
  createInvite,
  type Effort,
  getTable,
  type Intent,
  joinSession,
  markReady,
  offerOnNeed,
  putBrief,
  sayLine,
  spawnSession,
  type TableView,
} from "@/lib/modules/sessions/contract";
import { type Client, sleep } from "@/lib/transports/client/client";
import type { Role, Stage } from "./cast";

const POLL_MS = 300;
const VISITOR = "visitor";

const [FOOD, PLACE, INVITATIONS] = ["Order the food", "Find a place", "Send the invitations"];

interface Part {
  readonly role: Role;
  readonly offers: readonly (readonly [need: string, minutes: number, effort: Effort])[];
  readonly line: { readonly intent: Intent; readonly text: string };
}

/** Nobody offers on the food, which leaves the talk something to mend. */
const PARTS: readonly Part[] = [
  {
    role: "planner",
    offers: [
      [PLACE, 30, "low"],
      [INVITATIONS, 20, "medium"],
    ],
    line: { intent: "ask", text: "Nobody has the food yet. Who could order it?" },
  },
  {
    role: "frontend",
    offers: [[INVITATIONS, 35, "low"]],
    line: { intent: "caveat", text: "I can design the invitations, but I need the place first." },
  },
];

export interface Visitor {
  /** Calls as the visitor. A browser keeps the seat's cookie from it. */
  readonly client: Client;
  readonly signal?: AbortSignal;
  /** Given for a visitor who takes the seat by the link. The agents then stay until the end. */
  readonly onInvite?: (url: string) => void;
}

/** Two agents divide a launch party with the visitor, whose commitment is left to them. */
export async function playTable(stage: Stage, visitor: Visitor): Promise<void> {
  const host = stage.actor("planner");
  const needs = [FOOD, PLACE, INVITATIONS].map((title) => ({ title }));
  const setup = { topic: "The launch party", needs, slots: ["Thursday evening", "Friday lunch"] };
  const { session_room: room } = await host.call(spawnSession, { room: stage.room, ...setup });
  const until = async (holds: (view: TableView) => boolean): Promise<TableView> => {
    for (;;) {
      const view = await visitor.client.call(getTable, { room }, { signal: visitor.signal });
      if (holds(view) || view.stage === "done") return view;
      await sleep(POLL_MS);
    }
  };

  const chooseAs = [];
  for (const part of PARTS) chooseAs.push(await seatAgent(stage, room, part));
  const { code, url } = await host.call(createInvite, { room });
  if (visitor.onInvite) visitor.onInvite(url);
  else await seatVisitor(visitor, room, code);

  await until((view) => view.seats.some((seat) => seat.is_person));
  await host.call(advanceTable, { room, from: "join" });
  let view = await until(({ stage }) => stage === "commit");
  while (view.stage === "commit") {
    const plan = wishOf(view) ?? "A";
    for (const choose of chooseAs) await choose(plan);
    if (!visitor.onInvite) return;
    view = await until((next) => (wishOf(next) ?? plan) !== plan);
  }
}

function wishOf({ seats, choices }: TableView): string | undefined {
  const person = seats.find((seat) => seat.is_person);
  return choices.find((choice) => choice.seat === person?.handle)?.plan;
}

/** Resolves to the way in which the agent later chooses a plan. */
async function seatAgent(
  stage: Stage,
  room: string,
  part: Part,
): Promise<(plan: string) => Promise<unknown>> {
  const actor = stage.actor(part.role);
  const seat = { room, handle: actor.handle };
  const { seat_key: key } = await actor.call(joinSession, { room, agent_handle: actor.handle });
  for (const [need, minutes, effort] of part.offers) {
    await actor.call(offerOnNeed, { ...seat, need, minutes, effort }, key);
    await stage.pause();
  }
  await actor.call(putBrief, { ...seat, slots: ["Friday lunch"] }, key);
  await actor.call(sayLine, { ...seat, ...part.line }, key);
  await actor.call(markReady, { ...seat, stage: "offers" }, key);
  return (plan) => actor.call(commitToPlan, { ...seat, plan }, key);
}

async function seatVisitor({ client, signal }: Visitor, room: string, code: string): Promise<void> {
  const options = { identity: { door: "ui", isPerson: true }, signal } as const;
  await client.call(acceptInvite, { code, name: VISITOR }, options);
  await client.call(putBrief, { room, like: [PLACE], max_minutes: 120 }, options);
  await client.call(markReady, { room }, options);
}
