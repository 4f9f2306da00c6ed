import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { collisionsOf, deriveCollisions } from "./collisions";
import { describeCollision } from "./describe-collision";
import { normalisePath, normaliseRoot, overlaps, toScope } from "./paths";
import type { Presence } from "./presence";

function writer(agent_id: string, fields: Partial<Presence> = {}): Presence {
  const seen = { first_seen_ms: 1, last_seen_ms: 1, query_count: 1 };
  return { agent_id, root: "/repo", ...seen, mutation: { observed_at_ms: 1 }, ...fields };
}

describe("the collision rule", () => {
  test("three writers in one worktree are one collision, whatever else they overlap on", () => {
    const writers = ["c", "a", "b"].map((id) => writer(id, { working_set: ["src"] }));

    expect(deriveCollisions(writers)).toEqual([
      {
        brain_root: "/repo",
        caller_root: null,
        agent_ids: ["a", "b", "c"],
        reason: "same_worktree",
      },
    ]);
  });

  test.each([
    [["docs"], true],
    [["src/a.ts"], false],
    [[], false],
  ])("in one worktree, whether src and %j are said to be apart is %s", (working_set, isApart) => {
    const writers = [writer("a", { working_set: ["src"] }), writer("b", { working_set })];
    const told = deriveCollisions(writers).map((collision) => describeCollision(collision));

    expect(told.map((text) => text.includes("do not overlap"))).toEqual([isApart]);
  });

  test.each([
    ["only reads", { mutation: {} }],
    ["is in a worktree of its own", { caller_root: "/repo-b" }],
    ["is in another project", { root: "/other" }],
    ["is on another machine", { host: "desk" }],
  ])("nobody is warned about an agent that %s", (_, fields) => {
    expect(deriveCollisions([writer("a", { host: "laptop" }), writer("b", fields)])).toEqual([]);
  });

  test("agents that never said where they work do not collide", () => {
    const root = "room:design";

    expect(deriveCollisions([writer("a", { root }), writer("b", { root })])).toEqual([]);
  });

  test("an agent that named no machine may be on the same one", () => {
    const declarer = writer("b", { mutation: { declared_intent: "refactor" } });

    expect(deriveCollisions([writer("a", { host: "laptop" }), declarer])).toHaveLength(1);
  });

  const overlapping = [
    writer("a", { working_set: ["src/auth", "docs"] }),
    writer("b", { caller_root: "/repo-b", working_set: ["src/auth/login.ts", "src/authors.ts"] }),
  ];

  test("an overlap across worktrees names the paths", () => {
    expect(deriveCollisions(overlapping)).toMatchObject([
      { reason: "declared_overlap", agent_ids: ["a", "b"], paths: ["src/auth/login.ts"] },
    ]);
  });

  test("a client derives shared worktrees only, and only when the server sends no list", () => {
    const presences = [...overlapping, writer("c")];

    expect(collisionsOf({ presences })).toMatchObject([{ agent_ids: ["a", "c"] }]);
    expect(collisionsOf({ presences, collisions: [] })).toEqual([]);
  });
});

describe("working sets", () => {
  const meet = (a: string, b: string) => overlaps(toScope(a), toScope(b));

  test.each([
    ["src/auth", "src/auth/login.ts", true],
    ["src/auth", "src/authors.ts", false],
    [".", "anything.md", true],
    ["src/**/*.ts", "src/auth/login.ts", true],
    ["src/**/*.ts", "src/auth", true],
    ["src/**/*.ts", "src/auth/logo.png", false],
    ["src/**/*.ts", "docs/index.ts", false],
    ["src/**", "src/auth/login.ts", true],
    ["src/**", "src/**/*.css", true],
    ["**/*.ts", "**/*.css", false],
    ["src/*.ts", "src/auth/login.ts", false],
    ["src/*.{ts,tsx}", "src/page.tsx", true],
    ["app/(list)*", "app/(list)-old", true],
    ["*a*a*a*a*b", "a".repeat(255), false],
    ["*a*a*a*a*b", "aaaab", true],
    ["(a+)+b*", "a".repeat(255), false],
    ["**/a/**/b/**/c/**/d.ts", "a/b/c/x/d.ts", true],
    ["app/[room]/page.tsx", "app/r/page.tsx", false],
    ["app/[room]", "app/[room]/page.tsx", true],
  ])("%s and %s overlap: %s", (a, b, expected) => {
    expect([meet(a, b), meet(b, a)]).toEqual([expected, expected]);
  });

  test("any text can be compared, both ways alike, and overlaps itself", () => {
    const piece = fc.constantFrom(
      "a",
      "b.ts",
      "*",
      "**",
      "/",
      "?",
      "[",
      "]",
      "{",
      ",",
      "}",
      "(",
      "!",
    );
    const path = fc.string({ unit: piece, minLength: 1, maxLength: 10 });
    const property = fc.property(path, path, (a, b) => meet(a, a) && meet(a, b) === meet(b, a));

    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test.each([
    ["./src//auth/", "src/auth"],
    ["src\\auth\\..\\db.ts", "src/db.ts"],
    ["/repo/.worktrees/b/src/a.ts", "src/a.ts"],
    ["/repo", "."],
    ["/repository/a.ts", "/repository/a.ts"],
  ])("the path %s is %s", (path, expected) => {
    expect(normalisePath(path, ["/repo/.worktrees/b", "/repo"])).toBe(expected);
  });

  test("a root has one spelling", () => {
    expect(["/repo/", "c:\\repo\\", "/"].map(normaliseRoot)).toEqual(["/repo", "C:/repo", "/"]);
  });
});
