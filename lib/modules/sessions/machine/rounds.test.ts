import { describe, expect, it } from "vitest";
import { AGENDA, Machine, refusalOf, RULES } from "../testing/machine";
import { outcomeView } from "../views/consensus";
import { tickOf } from "../views/tick";

const PAIR = ["planner", "reviewer"];
const TRIO = [...PAIR, "tester"];

describe("a round", () => {
  it("tables a completed counter next, whatever the mediator says, and its author votes again", () => {
    const machine = Machine.playing(PAIR)
      .reply("planner", "counter_offer", { offer: { "Launch Day": "FRIDAY" }, reasoning: "Calm." })
      .reply("reviewer", "accept")
      .table(0, "reviewer");

    expect(tickOf(machine.stored, "planner")).toMatchObject({
      round: 2,
      current_offer: { budget: "low", launch_day: "friday" },
      proposer_id: "planner",
      next_proposer_id: "reviewer",
      allowed_actions: ["accept", "reject", "walk_away"],
      your_last_action: "counter_offer",
      prior_round_outcome: "countered",
      last_round: [{ handle: "planner", reasoning: "Calm." }, { handle: "reviewer" }],
    });
    expect(machine.reply("reviewer", "accept").session.outcome).toBeUndefined();
    expect(machine.reply("planner", "accept").session.outcome?.reason).toBe("agreed");
  });

  it("takes the same reply twice, in any spelling, and refuses a different one", () => {
    const machine = Machine.playing(PAIR);
    const first = { offer: { budget: "high" }, evidence: ["p99"] };
    const { session } = machine.reply("planner", "counter_offer", first);
    const again = { offer: { BUDGET: "High" }, supporting_evidence: ["p99"] };
    expect(machine.wait(5).reply("planner", "counter_offer", again).session).toEqual(session);
    expect(refusalOf(() => machine.reply("planner", "accept")).code).toBe("already_replied");
  });

  it("refuses a reply that names an old round", () => {
    const machine = Machine.playing(PAIR).reply("planner", "accept").reply("reviewer", "reject");
    const refusal = refusalOf(() => machine.table(1).reply("planner", "accept", { round: 1 }));
    expect(refusal).toMatchObject({ status: 409, code: "stale_round", current_round: 2 });
  });

  it.each([
    ["reviewer", "counter_offer", { offer: { budget: "high" } }, 409, { code: "not_your_turn" }],
    ["stranger", "accept", {}, 409, { code: "not_seated" }],
    ["planner", "counter_offer", {}, 422, { code: "offer_required" }],
    ["planner", "counter_offer", { offer: { budgte: "high" } }, 422, { did_you_mean: "budget" }],
    [
      "planner",
      "counter_offer",
      { offer: { x: "y" } },
      422,
      { valid_keys: ["budget", "launch_day"] },
    ],
    [
      "planner",
      "counter_offer",
      { offer: { budget: "y" } },
      422,
      { valid_options: ["low", "high"] },
    ],
    ["planner", "accept", { offer: { budget: "high" } }, 422, { code: "offer_not_standing" }],
    ["planner", "accept", { deferred_to: "planner" }, 422, { valid_handles: ["reviewer"] }],
    ["planner", "reject", { deferred_to: "reviewer" }, 422, { code: "invalid_deferral" }],
  ] as const)("refuses %s's %s with %j", (handle, action, rest, status, fields) => {
    const refusal = refusalOf(() => Machine.playing(PAIR).reply(handle, action, rest));
    expect(refusal).toMatchObject({ status, ...fields });
  });

  it("refuses a near miss on an open agenda, unless it is said to be new", () => {
    const machine = Machine.playing([{ handle: "planner", intent: "db=mysql" }, "reviewer"], {});
    const counter = (allow_new: boolean) =>
      machine.reply("planner", "counter_offer", { offer: { db: "mssql" }, allow_new });
    expect(refusalOf(() => counter(false))).toMatchObject({ did_you_mean: "mysql" });
    expect(counter(true).round.answers[0]?.offer).toEqual({ db: "mssql" });
  });
});

describe("the watchdog", () => {
  it("restarts at each seat's first reply, and not at a repeat", () => {
    const machine = Machine.playing(TRIO).wait(299).reply("planner", "accept");
    machine.wait(299).reply("planner", "accept");
    expect(machine.session.phase).toBe("answering");
    expect(machine.wait(1).round).toMatchObject({ silent: ["reviewer", "tester"] });
  });

  it("names the silent, lets the same offer stand, and ends the session the second time", () => {
    const machine = Machine.playing(PAIR).reply("planner", "accept").wait(300).table(1);
    expect(tickOf(machine.stored, "planner")).toMatchObject({
      current_offer: machine.session.rounds[0]?.offer,
      prior_round_outcome: "timed_out",
      silent_seats: ["reviewer"],
    });
    machine.reply("planner", "accept").wait(300);
    expect(outcomeView(machine.stored)).toMatchObject({
      broken: true,
      reason: "silent",
      silent_seats: ["reviewer"],
      refused_by: [],
    });
  });

  it("tables a counter that was made before the silence", () => {
    const machine = Machine.playing(PAIR);
    machine.reply("planner", "counter_offer", { offer: { budget: "high" } }).wait(300);
    expect(machine.table().round).toMatchObject({ offer: { budget: "high" }, proposer: "planner" });
  });

  it("forgives a silence once a full round has been played", () => {
    const machine = Machine.playing(PAIR).wait(300).table();
    machine.reply("planner", "reject").reply("reviewer", "reject").table().wait(300);
    expect(machine.session.phase).toBe("mediating");
  });

  it("waits a day while a person owes an answer", () => {
    const machine = Machine.playing([{ handle: "owner", isPerson: true }, ...PAIR]);
    expect(machine.reply("planner", "accept").wait(86_399).session.phase).toBe("answering");
    expect(machine.reply("owner", "accept").wait(300).round.silent).toEqual(["reviewer"]);
  });
});

describe("an ending", () => {
  it("names the closest offer and who refused it when the rounds run out", () => {
    const machine = Machine.playing(TRIO, { agenda: AGENDA, rules: { ...RULES, n_steps: 2 } });
    machine.reply("planner", "accept").reply("reviewer", "accept").reply("tester", "reject");
    machine.table(1).reply("planner", "reject").reply("reviewer", "reject");
    expect(outcomeView(machine.reply("tester", "accept").stored)).toMatchObject({
      reason: "budget_exhausted",
      assignments: {},
      closest_offer: { budget: "low", launch_day: "monday" },
      refused_by: ["tester"],
    });
  });

  it("comes at once when a seat walks away, and takes no further vote", () => {
    const machine = Machine.playing(TRIO).reply("tester", "walk_away", { reasoning: "Unsafe" });
    expect(outcomeView(machine.stored).detail).toContain('tester walked away in round 1: "Unsafe"');
    expect(refusalOf(() => machine.reply("planner", "accept")).code).toBe("session_ended");
  });

  it("is a consensus of the rest when the one seat that held it up is dropped", () => {
    const machine = Machine.playing(TRIO).reply("planner", "accept").reply("reviewer", "accept");
    expect(machine.send({ type: "drop", handle: "tester" }).session.outcome?.reason).toBe("agreed");
  });

  it("is a failure when a drop leaves one seat", () => {
    const machine = Machine.playing(PAIR).reply("planner", "accept");
    machine.send({ type: "drop", handle: "reviewer" });
    expect(machine.session.outcome?.reason).toBe("not_enough_agents");
  });

  it("by the owner's decision completes the offer, and needs a whole one before any stands", () => {
    const decision = { type: "decide", offer: { budget: "High" } } as const;
    expect(Machine.playing(PAIR).send(decision).session.outcome).toMatchObject({
      reason: "decided",
      assignments: { budget: "high", launch_day: "monday" },
    });
    const early = new Machine({ agenda: AGENDA }).join("planner");
    expect(refusalOf(() => early.send(decision)).detail).toContain("launch_day");
  });
});
