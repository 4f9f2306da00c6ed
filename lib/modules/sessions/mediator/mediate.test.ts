import { describe, expect, test } from "vitest";
import { mediate } from "./mediate";

const db = { name: "db", options: ["postgres", "sqlite", "mysql"] };
const cache = { name: "cache", options: ["redis", "none"] };

function ask(seats, rest = {}) {
  const agenda = [db, cache];
  return mediate({
    agenda,
    fixed: true,
    seats,
    rounds: [],
    roundsLeft: 20,
    avoid: [],
    seed: 1,
    ...rest,
  });
}

function seatsWith(...preferences) {
  return preferences.map((each, index) => ({ handle: `seat-${index}`, preferences: each }));
}

function round(offer, ...actions) {
  return { offer, answers: actions.map((action, index) => ({ handle: `seat-${index}`, action })) };
}

function wideAgenda(issues, options) {
  return Array.from({ length: issues }, (_, issue) => ({
    name: `issue-${issue}`,
    options: Array.from({ length: options }, (_, option) => `option-${option}`),
  }));
}

function scoresBy(agenda, pointsOf) {
  return Object.fromEntries(
    agenda.map(({ name, options }, issue) => [
      name,
      Object.fromEntries(options.map((option, place) => [option, pointsOf(issue, place)])),
    ]),
  );
}

const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];

describe("the offer", () => {
  test("is best for the worst-off, whatever units the seats score in", () => {
    const seats = seatsWith(
      { scores: { db: { postgres: 1e12, sqlite: 2e11, mysql: -1e12 } }, minimum: -1e12 },
      { scores: { db: { postgres: 0, sqlite: 0.006, mysql: 0.01 } }, minimum: 0 },
    );
    expect(ask(seats).offer.db).toBe("sqlite");
  });

  test("gives each seat its way on the issue that it puts first", () => {
    const seats = seatsWith(
      { ranking: { db: ["postgres"], cache: ["redis"] }, priorities: ["db", "cache"] },
      { ranking: { db: ["mysql"], cache: ["none"] }, priorities: ["cache", "db"] },
    );
    expect(ask(seats).offer).toEqual({ db: "postgres", cache: "none" });
  });

  test("is the common position when the seats already agree", () => {
    const position = { db: "mysql", cache: "redis" };
    expect(ask(["planner", "reviewer"].map((handle) => ({ handle, position }))).offer).toEqual(
      position,
    );
  });

  test("keeps the change that a seat's counter asked for", () => {
    const opening = { db: "postgres", cache: "redis" };
    const counter = { db: "sqlite", cache: "redis" };
    const answers = [
      { handle: "seat-0", action: "counter_offer", offer: counter },
      { handle: "seat-1", action: "reject" },
    ];
    const rounds = [
      { offer: opening, mayCounter: "seat-0", answers },
      round(counter, "accept", "reject"),
    ];
    expect(ask(seatsWith({}, {}), { rounds }).offer).toEqual({ db: "sqlite", cache: "none" });
  });

  test("passes over a recorded failure between equals, and only between equals", () => {
    const avoid = ["postgres", "mysql"].map((option) => ({ issue: "db", option }));
    const keen = seatsWith({ ranking: { db: ["mysql"] } }, {});
    for (const seed of SEEDS) {
      expect(ask(seatsWith({}, {}), { avoid, seed }).offer.db).toBe("sqlite");
      expect(ask(keen, { avoid, seed }).offer.db).toBe("mysql");
    }
  });

  test("is the only possible deal again, rather than one that a minimum rules out", () => {
    const seats = seatsWith({ scores: { db: { sqlite: 5 } }, minimum: 5 }, {});
    const rounds = [round({ db: "sqlite" }, "accept", "reject")];
    expect(ask(seats, { agenda: [db], rounds }).offer).toEqual({ db: "sqlite" });
  });

  test("stops trusting a minimum that its seat has answered against", () => {
    const seats = seatsWith(
      { scores: { db: { postgres: 9, sqlite: 8, mysql: 0 } }, minimum: 9 },
      {},
    );
    const rounds = [round({ db: "postgres" }, "reject", "accept")];
    expect(ask(seats, { agenda: [db], rounds }).offer).toEqual({ db: "sqlite" });
  });

  test("may be one that only a dropped seat refused", () => {
    const seats = seatsWith({ ranking: { db: ["mysql"] } }, {});
    const rounds = [round({ db: "mysql" }, "accept", "accept", "reject")];
    expect(ask(seats, { agenda: [db], rounds }).offer).toEqual({ db: "mysql" });
  });

  test("draws on answers from before an issue was added", () => {
    const rounds = [
      round({ db: "postgres" }, "reject", "reject"),
      round({ db: "mysql" }, "reject", "reject"),
    ];
    expect(ask(seatsWith({}, {}), { fixed: false, rounds }).offer.db).toBe("sqlite");
  });

  test("handles names that objects treat specially", () => {
    const agenda = ["constructor", "2", "1"].map((name) => ({ name, options: ["toString", "0"] }));
    const seats = seatsWith(
      { never: { 2: ["0"] }, scores: { 1: { 0: 1 } } },
      { ranking: { constructor: ["0"] } },
    );
    expect(ask(seats, { agenda }).offer).toEqual({ constructor: "0", 2: "toString", 1: "0" });
  });

  test("is found on the largest agenda, where one offer alone suits all 32 seats", () => {
    const agenda = wideAgenda(32, 64);
    const pointsFor = (seat) => (issue, place) =>
      place === issue ? 9 : (seat * 7 + place * 3 + issue) % 11;
    const preferences = agenda.map((_, seat) => ({
      scores: scoresBy(agenda, pointsFor(seat)),
      minimum: 9 * 32,
    }));
    const { offer } = ask(seatsWith(...preferences), { agenda });
    expect(Object.values(offer)).toEqual(agenda.map((_, issue) => `option-${issue}`));
  });
});

describe("no_overlap", () => {
  const wants = (scores, minimum) => ({ scores, minimum });

  test("names an issue on which every option is someone's never", () => {
    const seats = seatsWith({ never: { cache: ["redis"] } }, { never: { cache: ["none"] } });
    expect(ask(seats)).toEqual({ kind: "no_overlap", issues: ["cache"] });
    expect(ask(seats, { fixed: false }).kind).toBe("offer");
  });

  test("leaves out an issue on which giving way would not help", () => {
    const seats = seatsWith(
      wants({ db: { postgres: 10 }, cache: { redis: 1 } }, 10),
      wants({ db: { mysql: 10 }, cache: { none: 1 } }, 10),
    );
    expect(ask(seats).issues).toEqual(["db"]);
  });

  test("names both of two separate conflicts", () => {
    const seats = seatsWith(
      wants({ db: { postgres: 1 } }, 1),
      { never: { db: ["postgres"] } },
      wants({ cache: { redis: 1 } }, 1),
      wants({ cache: { none: 1 } }, 1),
    );
    expect(ask(seats).issues).toEqual(["db", "cache"]);
  });

  test("is proven on an agenda too large to enumerate", () => {
    const agenda = wideAgenda(20, 6);
    const seats = seatsWith(
      wants(
        scoresBy(agenda, (_, place) => place),
        51,
      ),
      wants(
        scoresBy(agenda, (_, place) => 5 - place),
        51,
      ),
    );
    expect(ask(seats, { agenda }).kind).toBe("no_overlap");
  });

  test.each([
    ["an issue that is not on the agenda", wants({ db: { mysql: 5 }, queue: { kafka: 5 } }, 5)],
    ["options that it left unscored", wants({ db: { mysql: 5 } }, 50)],
    ["no scores at all", { minimum: 50 }],
  ])("is not concluded from a minimum that counts on %s", (_, preferences) => {
    expect(ask(seatsWith(preferences, { never: { db: ["mysql"] } })).kind).toBe("offer");
  });

  test("is not concluded from a rounding error", () => {
    const seats = seatsWith(wants({ db: { mysql: 0.1 }, cache: { none: 0.7 } }, 0.8), {});
    expect(ask(seats).offer).toEqual({ db: "mysql", cache: "none" });
  });
});

describe("the turn to counter", () => {
  test("comes with a suggestion that its seat can accept, even if no other seat can", () => {
    const seats = seatsWith(
      { scores: { db: { postgres: 10, sqlite: 6, mysql: 0 } }, minimum: 5 },
      { scores: { db: { postgres: 0, sqlite: 6, mysql: 10 } }, minimum: 5 },
    );
    expect(ask(seats, { agenda: [db] })).toEqual({
      kind: "offer",
      offer: { db: "sqlite" },
      mayCounter: "seat-0",
      suggestedOffer: { db: "postgres" },
    });
  });

  test("comes with no suggestion where the seat already has its first choice", () => {
    const seats = seatsWith({ ranking: { db: ["postgres", "sqlite"] } }, {});
    expect(ask(seats, { agenda: [db] })).toEqual({
      kind: "offer",
      offer: { db: "postgres" },
      mayCounter: "seat-0",
    });
  });

  test("goes to some seat in every round of a small fixed agenda", () => {
    const seats = seatsWith(
      ...["postgres", "sqlite", "mysql"].map((best) => ({ ranking: { db: [best] } })),
    );
    const rounds = [
      {
        ...round({ db: "postgres", cache: "none" }, "accept", "reject", "reject"),
        mayCounter: "seat-0",
      },
    ];
    expect(ask(seats, { agenda: [db, cache], fixed: true, rounds }).mayCounter).toBeDefined();
  });

  test("goes on an open agenda to a seat that every option fails", () => {
    const seats = seatsWith({}, {}, { never: { cache: cache.options } });
    const rounds = [
      { ...round({ cache: "none" }, "accept", "accept", "reject"), mayCounter: "seat-0" },
    ];
    expect(ask(seats, { agenda: [cache], fixed: false, rounds }).mayCounter).toBe("seat-2");
  });
});
