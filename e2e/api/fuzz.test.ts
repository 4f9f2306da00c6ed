import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { connect } from "node:net";
import path from "node:path";
import { text as readText } from "node:stream/consumers";
import fc from "fast-check";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { OPERATIONS } from "@/lib/host";
import { applyConfig } from "@/lib/host/contract";
import { queryGraph } from "@/lib/modules/graph/contract";
import { getBriefing } from "@/lib/modules/inbox/contract";
import { getMemory, reindexRoom, writeMemories } from "@/lib/modules/memory/contract";
import { addAlliance } from "@/lib/modules/node/contract";
import { configureStellar } from "@/lib/modules/node/testing/configure-stellar";
import { HorizonStandIn } from "@/lib/modules/node/testing/horizon-stand-in";
import { addTask } from "@/lib/modules/plan/contract";
import { handshake } from "@/lib/modules/presence/contract";
import { createRoom, deleteRoom } from "@/lib/modules/rooms/contract";
import { searchMemories } from "@/lib/modules/search/contract";
import { A2A_TOOLS } from "@/lib/transports/a2a/skills";
import { Fuzzer } from "../fuzz/fuzzer";
import { type Owner, ownerOf } from "../fuzz/owner";
import { setScene, STAGES } from "../fuzz/scenes";
import { send } from "../fuzz/send";
import { ALIAS_BOMB, repeated, UNITS } from "../fuzz/texts";
import { useServer } from "../support/use-server";

const { FUZZ_SEED = 1, FUZZ_PASSES = 1 } = process.env;
const SEEDS = Array.from({ length: Number(FUZZ_PASSES) }, (_, pass) => Number(FUZZ_SEED) + pass);

/** These end what the other calls need, so they come last and in this order. */
const ENDINGS = [
  ...["start_negotiation", "advance_table", "decide_negotiation", "drop_seat", "abort_negotiation"],
  ...["close_table", "rotate_alliance_code", "remove_alliance", "revoke_token", "delete_room"],
];

const ABOUT_SESSIONS = /\/(negotiation|sessions|table|l9|invites)\b/;

const server = useServer({
  MYCELIUM_AUTH: "token",
  MYCELIUM_AUTH_CALLS_PER_MINUTE: "0",
  MYCELIUM_TALK_PAUSE_S: "0",
  MYCELIUM_TRUSTED_PROXIES: "127.0.0.1",
});

const horizon = new HorizonStandIn();
let owner: Owner;

beforeAll(async () => {
  owner = ownerOf(server);
  await horizon.start();
  await configureStellar(server.dataDir, horizon);
  await owner.call(applyConfig, {});
});

afterAll(() => horizon.stop());

let outputRead = 0;
afterEach(() => {
  const lines = server.output.slice(outputRead).split("\n");
  outputRead = server.output.length;
  // What is not JSON came from Next or from Node, past the Hall's own handling.
  expect(lines.filter((line) => !/^(\{"level":"(info|warn)"|▸|$)/.test(line))).toEqual([]);
});

function setScenes(prefix: string) {
  return Promise.all(STAGES.map((stage) => setScene(owner, stage, `${prefix}-${stage}`)));
}

/** A fuzzer whose calls all end in a 404 tests nothing. */
function expectReach({ outcomes }: Fuzzer, least: { calls: number; names: number }) {
  const all = [...outcomes.values()].flat();
  const refused = [...outcomes].flatMap(([name, each]) => (each.includes(true) ? [] : name));
  expect(all.filter(Boolean).length / all.length).toBeGreaterThan(least.calls);
  expect(1 - refused.length / outcomes.size, `refused: ${refused}`).toBeGreaterThan(least.names);
}

describe.each(SEEDS)("seed %i", (seed) => {
  test("every operation answers or refuses whatever it is sent", async () => {
    const [fuzzer, scenes] = [new Fuzzer(owner, seed), await setScenes(`rest-${seed}`)];
    const operations = fuzzer
      .draw(fc.shuffledSubarray([...OPERATIONS], { minLength: OPERATIONS.length }))
      .toSorted((a, b) => ENDINGS.indexOf(a.name) - ENDINGS.indexOf(b.name));

    for (const operation of operations) {
      const hasInput = Object.keys(operation.input.shape).length > 0;
      // What a session's operations do depends on its stage, so those meet every scene.
      const count = ABOUT_SESSIONS.test(operation.path) ? scenes.length : hasInput ? 2 : 1;
      for (const scene of fuzzer.draw(
        fc.subarray(scenes, { minLength: count, maxLength: count }),
      )) {
        await fuzzer.callOperation(operation, scene, false);
        await fuzzer.callOperation(operation, scene, true);
      }
      // Some succeed only at one stage, for one seat.
      for (const scene of [...scenes, ...scenes, ...scenes]) {
        if (fuzzer.outcomes.get(operation.name)?.includes(true)) break;
        await fuzzer.callOperation(operation, scene, false);
      }
    }

    expect(fuzzer.faults, fuzzer.faults.join("\n")).toEqual([]);
    expectReach(fuzzer, { calls: 0.2, names: 0.8 });
  }, 240_000);

  test("so does every tool, over MCP and both versions of A2A", async () => {
    const [fuzzer, scenes] = [new Fuzzer(owner, seed), await setScenes(`rpc-${seed}`)];

    for (const tool of A2A_TOOLS) {
      for (const scene of scenes) {
        for (const isSpoilt of [false, true]) {
          const door = fuzzer.draw(fc.constantFrom("mcp", "mcp", "a2a", "a2a 0.3"));
          await fuzzer.callTool(door, tool, scene, isSpoilt);
        }
      }
    }

    expect(fuzzer.faults, fuzzer.faults.join("\n")).toEqual([]);
    expectReach(fuzzer, { calls: 0.15, names: 0.5 });
  });

  test("a room whose files are a parser's worst case can be read, searched and written", async () => {
    const room = `files-${seed}`;
    await owner.call(createRoom, { name: room });
    const units = new Fuzzer(owner, seed).draw(fc.subarray(UNITS, { minLength: 2, maxLength: 2 }));
    const files = [
      `---\n${ALIAS_BOMB}tags: *l59\n---\nmarker`,
      "---\ntags: &a [*a, *a]\n<<: *a\n---\nmarker",
      '---\ntitle: "\\0\\ud800"\nsee: "\\0\\ud800"\nversion: 1e999\ncreated_at: 0000-01-01\n---\nmarker',
      `---\ntags: [\na${" ".repeat(60_000)}b\n---\nmarker`,
      ...units.map(
        (unit) => `---\ntags: ${repeated(unit, 5000)}\n---\nmarker ${repeated(unit, 20_000)}`,
      ),
    ];
    for (const [key, text] of files.entries()) {
      await writeFile(path.join(server.dataDir, "rooms", room, `${key}.md`), text);
    }

    await owner.call(reindexRoom, { room });
    const { results } = await owner.call(searchMemories, {
      room,
      query: "marker",
      mode: "keyword",
      limit: 10,
    });
    expect(results).toHaveLength(files.length);
    for (const [index, value] of files.entries()) {
      const key = String(index);
      await owner.call(writeMemories, {
        room,
        items: [key, "plan/tasks"].map((key) => ({ key, value, created_by: "ada" })),
      });
      expect((await owner.call(getMemory, { room, key })).content_text).toContain("marker");
      expect(await owner.call(addTask, { room, text: "Go on" })).toMatchObject({ text: "Go on" });
    }
    await owner.call(queryGraph, { room, intent: "marker" });
    await owner.call(getBriefing, { room });
    await owner.call(deleteRoom, { room });
  });
});

test("globs that would take a regular expression for ever are compared at once", async () => {
  const declare = (agent_id: string, working_set: string[]) =>
    owner.call(handshake, {
      agent_id,
      root: "/globs",
      caller_root: `/${agent_id}`,
      intent: "edit",
      working_set,
    });
  const many = (stem: string) => Array.from({ length: 30 }, (_, index) => `${stem}${index}.x`);

  await declare("one", [
    "*a*a*a*b",
    "(a+)+b*",
    "{a,}{a,}{a,}{a,}b",
    "src/*.ts",
    ...many("**/a/".repeat(200)),
  ]);
  const { collisions } = await declare("two", [
    "a".repeat(1024),
    "a".repeat(255),
    "src/a.ts",
    ...many("c/".repeat(500)),
  ]);

  expect(collisions).toMatchObject([{ paths: expect.arrayContaining(["src/a.ts"]) }]);
});

test.each(["0000-01-01T00:00:00Z", "9999-12-31T23:59:59-23:59"])(
  "the time %s is refused",
  async (ends_at) => {
    await expect(owner.call(addAlliance, { id: "late", ends_at })).rejects.toMatchObject({
      status: 422,
    });
  },
);

describe.each(["/api/rooms", "/mcp", "/a2a"])("%s", (target) => {
  function open(rest: string) {
    const { hostname, port, host } = new URL(server.url);
    const socket = connect(Number(port), hostname);
    socket.write(
      `POST ${target} HTTP/1.1\r\nhost: ${host}\r\nauthorization: ${owner.authorization}\r\n${rest}`,
    );
    return socket;
  }

  test("refuses a NUL in a header", async () => {
    expect(await readText(open("x-agent-id: a\0b\r\n\r\n"))).toMatch(/ 422 [^]*"detail".*"code"/);
  });

  test("refuses a method that it does not take", async () => {
    expect(await send(server.url, { method: "PUT", target })).toMatchObject({
      status: 405,
      body: { code: "method_not_allowed" },
    });
  });

  test("logs no fault when a sender leaves half way", async () => {
    const socket = open('content-length: 100\r\n\r\n{"name":');
    await owner.call(applyConfig, {});
    await once(socket.destroy(), "close");

    expect((await send(server.url, { method: "GET", target: "/api/health" })).status).toBe(200);
  });
});
