import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { HallError } from "@/lib/platform/errors/hall-error";
import { episodeEnvelopes } from "../l9/envelopes";
import { AGENDA, Machine, RULES } from "../testing/machine";
import type { Effect, SessionEvent } from "./events";
import { activeHandles } from "./select";
import type { Session } from "./session";
import { situationOf } from "./situation-of";
import { step } from "./step";

const HANDLES = ["planner", "reviewer", "tester", "writer"];
const N_STEPS = 2;
const RECORDED = {
  type: "recorded",
  records: { planFile: null, decisionKey: null, warnings: [] },
} as const;

const handle = fc.constantFrom(...HANDLES);
const offer = fc.dictionary(
  fc.constantFrom("budget", "Launch Day", "approach", "scope"),
  fc.constantFrom("low", "HIGH", "friday"),
  { maxKeys: 2 },
);
const replyOf = (reply: fc.Arbitrary<unknown>) =>
  fc.record({ type: fc.constant("reply"), handle, reply });
const weighted = (weight: number, arbitrary: fc.Arbitrary<unknown>) => ({ weight, arbitrary });

/** A number is a wait in seconds, and `move` is whatever the mediator would send now. */
const happening = fc.oneof(
  weighted(60, replyOf(fc.record({ action: fc.constant("accept") }))),
  weighted(12, replyOf(fc.record({ action: fc.constant("reject") }))),
  weighted(8, replyOf(fc.record({ action: fc.constant("accept"), round: fc.nat(N_STEPS) }))),
  weighted(15, replyOf(fc.record({ action: fc.constant("counter_offer"), offer }))),
  weighted(30, fc.record({ type: fc.constant("move"), place: fc.nat(3) })),
  weighted(8, fc.nat(400)),
  weighted(4, fc.record({ type: fc.constant("join"), handle })),
  weighted(4, fc.constantFrom({ type: "start" }, RECORDED)),
  weighted(2, fc.record({ type: fc.constant("drop"), handle })),
  weighted(
    1,
    fc.oneof(
      fc.constant({ type: "abort" }),
      fc.record({ type: fc.constant("decide"), offer }),
      replyOf(fc.record({ action: fc.constant("walk_away") })),
    ),
  ),
) as fc.Arbitrary<SessionEvent | number | { type: "move"; place: number }>;

const script = fc.record({
  isFixed: fc.boolean(),
  seats: fc.oneof(fc.subarray(HANDLES), fc.subarray(HANDLES, { minLength: 2 })),
  startsAtOnce: fc.boolean(),
  happenings: fc.array(happening, { maxLength: 60, size: "max" }),
});

type Script = typeof script extends fc.Arbitrary<infer Value> ? Value : never;

function move(session: Session, place: number): SessionEvent {
  const { agenda, seats } = situationOf(session, new Map(), 0);
  const pairs = agenda.map(({ name, options }) => [name, options[place % options.length]]);
  const mayCounter = seats[place % seats.length]?.handle;
  return {
    type: "mediated",
    mediation: { kind: "offer", offer: Object.fromEntries(pairs), mayCounter },
  };
}

/** Plays a script, then lets every seat fall silent. It keeps its own account of what was accepted. */
function play({ isFixed, seats, startsAtOnce, happenings }: Script) {
  const rules = { ...RULES, n_steps: N_STEPS };
  const machine = new Machine({ rules, agenda: isFixed ? AGENDA : undefined });
  const effects: Effect[] = [];
  const states: Session[] = [];
  let accepted = new Map<string, unknown>();

  const send = (event: SessionEvent) => {
    const shown = machine.session.rounds.at(-1);
    try {
      const next = step(machine.session, event, machine.now);
      machine.session = next.session;
      effects.push(...next.effects);
      states.push(next.session);
      if (next.effects.some(({ type }) => type === "round_opened")) accepted = new Map();
    } catch (error) {
      if (error instanceof HallError) return;
      throw error;
    }
    if (event.type !== "reply" || event.reply.action !== "accept") return;
    if ((event.reply.round ?? shown?.number) === shown?.number) {
      accepted.set(event.handle, shown?.offer);
    }
  };

  for (const seat of seats) send({ type: "join", handle: seat, intent: `As ${seat} says` });
  if (startsAtOnce) send({ type: "start" });
  for (const next of happenings) {
    if (typeof next === "number") {
      machine.now += next * 1000;
      send({ type: "clock" });
    } else {
      send(next.type === "move" ? move(machine.session, next.place) : next);
    }
  }

  let stepsAlone = 0;
  while (machine.session.phase !== "done" && stepsAlone++ < 20) {
    const { phase, deadline = machine.now } = machine.session;
    machine.now = Math.max(machine.now, deadline);
    if (phase === "mediating") send(move(machine.session, 0));
    else send(phase === "recording" ? RECORDED : { type: "clock" });
  }
  send(RECORDED);
  return { machine, effects, states, accepted, stepsAlone };
}

const runs = fc.sample(script, { seed: 7, numRuns: 400 });

function holds(property: (played: ReturnType<typeof play>) => void) {
  fc.assert(
    fc.property(script, (given) => property(play(given))),
    { seed: 7, numRuns: runs.length },
  );
}

describe("over any order of events", () => {
  it("every way of ending that seats can bring about is reached", () => {
    const reasons = new Set(runs.map((given) => play(given).machine.session.outcome?.reason));
    expect([...reasons].sort()).toEqual([
      "aborted",
      "agreed",
      "budget_exhausted",
      "decided",
      "not_enough_agents",
      "silent",
      "walked_away",
    ]);
  });

  it("there is no consensus that a seat did not accept in that very round", () => {
    holds(({ machine: { session }, accepted }) => {
      if (session.outcome?.reason !== "agreed") return;
      expect(activeHandles(session).length).toBeGreaterThanOrEqual(2);
      for (const seat of activeHandles(session)) {
        expect(accepted.get(seat)).toEqual(session.outcome.assignments);
      }
    });
  });

  it("no session hangs: left alone, it ends after the window and two silent rounds", () => {
    holds(({ machine: { session }, stepsAlone }) => {
      expect(session.phase).toBe("done");
      expect(stepsAlone).toBeLessThanOrEqual(6);
      expect(session.rounds.length).toBeLessThanOrEqual(N_STEPS);
    });
  });

  it("the outcome never changes, and is announced once, as the last word", () => {
    holds(({ effects, states }) => {
      expect(effects.findIndex(({ type }) => type === "announced")).toBe(effects.length - 1);
      expect(new Set(states.flatMap(({ outcome }) => outcome ?? [])).size).toBe(1);
    });
  });

  it("every offer on the table has exactly the agenda's issues, each with one of its options", () => {
    holds(({ states }) => {
      for (const { agenda, rounds } of states.filter(({ phase }) => phase === "answering")) {
        const tabled = rounds.at(-1)!.offer;
        expect(Object.keys(tabled)).toHaveLength(agenda.length);
        expect(agenda.every(({ name, options }) => options.includes(tabled[name]!))).toBe(true);
      }
    });
  });

  it("every envelope has an id of its own, and cites only envelopes that came before it", () => {
    holds(({ machine }) => {
      const seen = new Set<string>();
      for (const { header } of episodeEnvelopes(machine.stored)) {
        const { id, parents } = header.message;
        expect(parents.length > 0).toBe(header.kind !== "intent");
        expect(parents.filter((parent) => !seen.has(parent))).toEqual([]);
        expect(seen.has(id)).toBe(false);
        seen.add(id);
      }
    });
  });
});
