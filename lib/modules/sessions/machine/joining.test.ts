import { describe, expect, it } from "vitest";
import { AGENDA, Machine, refusalOf } from "../testing/machine";
import { stateOf, topicOf } from "./select";

describe("the join window", () => {
  it("opens for 60 s, is kept open 30 s by each join, and closes 180 s after the first", () => {
    const machine = new Machine().wait(100).join("seat-0");
    const endsAfter = () => machine.session.deadline! / 1000 - 100;
    expect(endsAfter()).toBe(60);

    const ends = [10, 40, 29, 29, 29, 29].map((seconds, index) => {
      machine.wait(seconds).join(`seat-${index + 1}`);
      return endsAfter();
    });
    expect(ends).toEqual([60, 80, 109, 138, 167, 180]);
    expect(stateOf(machine.wait(13).session)).toBe("waiting");
    expect(stateOf(machine.wait(1).session)).toBe("negotiating");
    expect(refusalOf(() => machine.join("late"))).toMatchObject({ status: 409 });
  });

  it("is not extended by a repeated join, which updates what it names and keeps the rest", () => {
    const machine = new Machine({ agenda: AGENDA }).join({ handle: "planner", intent: "Save." });
    machine.wait(50).join({ handle: "planner", position: { Budget: "HIGH" } });
    expect(machine.session.deadline).toBe(60_000);
    expect(machine.session.seats).toMatchObject([
      { intent: "Save.", position: { budget: "high" } },
    ]);
  });

  it("waits ten minutes for expected agents, and closes at once when they have all come", () => {
    const setup = { expect: ["planner", "reviewer"] };
    const machine = new Machine(setup).join("planner").join("guest").wait(599);
    expect(machine.session.phase).toBe("joining");
    expect(machine.join("reviewer").session.phase).toBe("mediating");
    expect(new Machine(setup).join("planner").join("guest").wait(600).session.phase).toBe(
      "mediating",
    );
  });

  it("closes when the last agent that it waits for is dropped", () => {
    const machine = new Machine({ expect: ["tester"] }).join("planner").join("reviewer");
    expect(machine.send({ type: "drop", handle: "tester" }).session.phase).toBe("mediating");
  });

  it("fails with one seat, and lapses in an hour with none", () => {
    expect(new Machine().join("planner").wait(60).session.outcome?.reason).toBe(
      "not_enough_agents",
    );
    const empty = new Machine().wait(3599);
    expect(stateOf(empty.session)).toBe("idle");
    expect(empty.wait(1).session.outcome?.reason).toBe("not_enough_agents");
  });

  it("refuses a 33rd seat, counting those kept for expected agents, and the mediator's name", () => {
    const machine = new Machine({ expect: ["awaited"] });
    expect(refusalOf(() => machine.join("cognitive_engine"))).toMatchObject({ status: 422 });
    for (let seat = 1; seat <= 31; seat++) machine.join(`seat-${seat}`);
    expect(refusalOf(() => machine.join("extra"))).toMatchObject({ code: "session_full" });
    expect(machine.join("awaited").session.seats).toHaveLength(32);
  });
});

describe("an agenda that was not given", () => {
  it("comes from positions and from pairs in the text, in the first spelling", () => {
    const { session } = Machine.playing(
      [
        { handle: "planner", intent: "I want Launch_Day=friday, and db=sqlite." },
        { handle: "reviewer", position: { DB: "Postgres" } },
        { handle: "tester", intent: "launch-day=FRIDAY is fine", position: { db: "postgres" } },
      ],
      {},
    );
    expect(session.agenda).toEqual([
      { name: "DB", options: ["Postgres", "sqlite"] },
      { name: "Launch_Day", options: ["friday"] },
    ]);
    expect(topicOf(session)).toBe("DB, Launch_Day");
  });

  const sentences = [
    { handle: "planner", intent: "Migrate the\ndatabase first" },
    { handle: "reviewer", intent: "Ship the API" },
  ];

  it("is the seats' own sentences when they name no issue", () => {
    const { session } = Machine.playing(sentences, {});
    expect(session.agenda).toEqual([
      { name: "approach", options: ["Migrate the database first", "Ship the API"] },
    ]);
    expect(topicOf(session)).toBe("Migrate the database first");
  });

  it("loses `approach` to the first counter made wholly of new issues, and grows after that", () => {
    const machine = Machine.playing(sentences, {});
    const counter = (offer: Record<string, string>) =>
      machine.reply("planner", "counter_offer", { offer }).reply("reviewer", "reject").table()
        .round;

    expect(counter({ scope: "wide", budget: "high" }).offer).toEqual({
      scope: "wide",
      budget: "high",
    });
    expect(topicOf(machine.session)).toBe("budget, scope");
    expect(counter({ owner: "reviewer" }).offer).toHaveProperty("scope", "wide");
    counter({ Budget: "low" });
    expect(machine.session.agenda).toContainEqual({ name: "budget", options: ["high", "low"] });
  });

  it("keeps `approach` when a counter names it too", () => {
    const machine = Machine.playing(sentences, {})
      .reply("planner", "counter_offer", { offer: { approach: "ship the api", day: "monday" } })
      .reply("reviewer", "reject");
    expect(machine.table().round.offer).toEqual({ approach: "Ship the API", day: "monday" });
  });

  it("takes names that objects already have for ordinary ones", () => {
    const position = { constructor: "toString", 2025: "valueOf" };
    const machine = Machine.playing([{ handle: "constructor", position }, "reviewer"], {});
    machine.reply("constructor", "accept").reply("reviewer", "accept");
    expect(machine.session.outcome?.assignments).toEqual(position);
  });
});
