import fc from "fast-check";
import { expect, test } from "vitest";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Join, SessionEvent } from "../../machine/events";
import { activeHandles, stageOf } from "../../machine/select";
import { step } from "../../machine/step";
import { AGENDA, Machine, refusalOf } from "../../testing/machine";
import { createTable } from "../state";
import { talkView } from "../views/talk";
import { nextSpeaker, talkOf } from "./select";

const talkRules = { rounds: 2, wait_s: 45, pause_s: 0 };
const HANDLES = ["cook", "host", "guest"];
const ORDER = ["join", "brief", "offers", "talk", "commit", "done"];
const table = createTable([{ title: "food" }, { title: "place" }], []);

function seated(seats: Join[], setup: object = { table }) {
  const machine = new Machine({ talkRules, ...setup });
  for (const seat of seats) machine.join(seat);
  return machine;
}

function line(handle: string): SessionEvent {
  const payload = { text: "Hello", intent: "ask" } as const;
  const said = {
    event_id: "",
    type: "coalition.say",
    session: "",
    sender: handle,
    payload,
  } as const;
  return { type: "say", handle, publicKey: "", envelope: { ...said, signature: "" } };
}

test("a Table's joining stays open, and its brief waits a day for a person", () => {
  const machine = seated([{ handle: "cook", kind: "hosted", isPerson: true }, { handle: "host" }]);

  expect(stageOf(machine.wait(86_400).session)).toBe("join");
  expect(stageOf(machine.send({ type: "advance" }).wait(86_399).session)).toBe("brief");
  expect(stageOf(machine.wait(1).session)).toBe("offers");
});

test("a round waits 45 s for an MCP seat, and a second follows only if someone spoke", () => {
  const start = () =>
    seated([{ handle: "cook", kind: "mcp" }, { handle: "host" }], { agenda: AGENDA }).send({
      type: "start",
    });

  expect(stageOf(start().wait(44).session)).toBe("talk");
  expect(stageOf(start().wait(45).session)).toBe("rounds");
  const spoken = start().send(line("host")).wait(45);
  expect(talkView(spoken.stored)).toMatchObject({ round: 2, waiting_for: ["cook"] });
  expect(stageOf(spoken.send(line("host")).wait(45).session)).toBe("rounds");
});

test("a thread takes 500 lines, and refuses one more", () => {
  let { session } = seated([{ handle: "cook" }]);
  const speak = () => ({ session } = step(session, line("cook"), 0));

  for (let said = 0; said < 500; said++) speak();

  expect(talkOf(session).lines).toHaveLength(500);
  expect(refusalOf(speak)).toMatchObject({ status: 409, code: "thread_full" });
});

test("whatever happens, stages only go forward, the Table ends, and a consensus is everyone's choice", () => {
  const handle = fc.constantFrom(...HANDLES);
  const need = fc.constantFrom("food", "place");
  const offer = fc.record({ need, minutes: fc.nat(90), effort: fc.constantFrom("low", "high") });
  const event = (type: string, fields = {}) =>
    fc.record({ type: fc.constant(type), handle, ...fields });
  const events = fc.oneof(
    {
      weight: 4,
      arbitrary: event("offers", {
        offer: fc.tuple(offer),
        agentDoor: fc.constantFrom(undefined, "mcp", "cli"),
      }),
    },
    { weight: 4, arbitrary: event("ready") },
    { weight: 12, arbitrary: event("commit", { plan: fc.constantFrom("A", "A", "B") }) },
    { weight: 3, arbitrary: event("pass") },
    { weight: 2, arbitrary: handle.map(line) },
    { weight: 2, arbitrary: event("advance") },
    {
      weight: 1,
      arbitrary: fc.oneof(event("offers", { withdraw: fc.tuple(need) }), event("drop")),
    },
  );
  const kinds = fc.array(fc.constantFrom("hosted", "mcp", "rest"), { minLength: 3, maxLength: 3 });
  let agreements = 0;

  const property = fc.property(
    kinds,
    fc.array(events, { maxLength: 80, size: "max" }),
    (kinds, all) => {
      const machine = seated(kinds.map((kind, index) => ({ handle: HANDLES[index]!, kind })));
      const send = (next: SessionEvent) => {
        const before = ORDER.indexOf(stageOf(machine.session));
        try {
          machine.send(next).send({ type: "compared", sharedSlots: [] }).send({ type: "planned" });
        } catch (error) {
          if (!(error instanceof HallError)) throw error;
        }
        expect(ORDER.indexOf(stageOf(machine.session))).toBeGreaterThanOrEqual(before);
      };
      for (const next of all) send(next as SessionEvent);
      for (let turn = 0; turn < 20 && !machine.session.outcome; turn++) {
        const speaker = nextSpeaker(machine.session);
        machine.now = machine.session.deadline ?? machine.now;
        send(speaker ? { type: "pass", handle: speaker.handle } : { type: "clock" });
      }

      const { session } = machine;
      expect(session.outcome).toBeDefined();
      expect(talkOf(session).round).toBeLessThanOrEqual(2);
      if (session.outcome?.reason !== "agreed") return;
      agreements += 1;
      const { choices, offers } = session.table!;
      expect(choices.map((choice) => choice.seat).sort()).toEqual(activeHandles(session).sort());
      expect(new Set(choices.map((choice) => choice.plan)).size).toBe(1);
      for (const [need, seat] of Object.entries(session.outcome.assignments!)) {
        expect(offers).toContainEqual(expect.objectContaining({ need, seat }));
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
  expect(agreements).toBeGreaterThan(20);
});
