import { expect, test } from "vitest";
import { addSighting, type PresenceRecord, type Sighting, toPresence } from "./sighting";

const TTL_MS = 120_000;
const workplace = { root: "/repo" };
const second = (n: number) => new Date(1_800_000_000_000 + n * 1000);

/** The agent as seen at the last of these calls, each given with its second. */
function after(...calls: [number, Partial<Sighting>][]) {
  let record: PresenceRecord | undefined;
  for (const [n, fields] of calls) {
    record = addSighting(record, { agentId: "a", at: second(n), calls: 1, ...fields }, TTL_MS);
  }
  return toPresence(record!, record!.lastSeenAt, TTL_MS);
}

test("a call that reports no root keeps the last one, and with none ever it is the room", () => {
  expect(after([0, { workplace }], [1, { room: "design" }]).root).toBe("/repo");
  expect(after([0, { room: "design" }], [1, {}]).root).toBe("room:design");
});

test("a declaration that names only a room keeps the checkout that is known", () => {
  expect(after([0, { workplace }], [1, { workplace: { root: "room:design" } }]).root).toBe("/repo");
});

test("a worktree that is the root is no caller root", () => {
  expect(after([0, { workplace: { root: "/repo", callerRoot: "/repo/" } }]).caller_root).toBeNull();
});

test("a mutation and each edited path lapse after the TTL while the agent stays", () => {
  const edits: [number, Partial<Sighting>][] = [
    [0, { workplace, editedPaths: ["old.ts"] }],
    [100, { editedPaths: ["/repo/new.ts"] }],
  ];

  expect(after(...edits, [130, {}])).toMatchObject({
    mutation: { observed: "edit", observed_at_ms: second(100).getTime() },
    working_set: ["new.ts"],
  });
  expect(after(...edits, [130, {}], [230, {}]).mutation).toEqual({});
});

test.each(["read", "READ", ""])("the intent %j is no signal, and ends an earlier one", (intent) => {
  const declare = (text: string) => ({ declaration: { intent: text, workingSet: [] } });

  expect(after([0, declare("refactor")], [1, declare(intent)]).mutation).toEqual({});
});

test("an agent that returns after the TTL starts afresh", () => {
  expect(after([0, { wroteToRoom: true }], [1, {}], [200, {}])).toMatchObject({
    first_seen_ms: second(200).getTime(),
    query_count: 1,
  });
});

test("an agent that moves to another worktree leaves its signals behind", () => {
  const moved = { workplace: { root: "/repo", callerRoot: "/repo-b" } };

  const { mutation, working_set } = after([0, { workplace, editedPaths: ["a.ts"] }], [1, moved]);

  expect([mutation, working_set]).toEqual([{}, []]);
});
