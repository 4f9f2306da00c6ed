import { writeFile } from "node:fs/promises";
import path from "node:path";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { applyConfig, getConfig } from "@/lib/host/contract";
import { takeInbox } from "@/lib/modules/inbox/contract";
import { hangs, says, useModelStandIn } from "@/lib/modules/llm/testing/stand-in";
import { listMemories, writeMemories } from "@/lib/modules/memory/contract";
import { postMessage } from "@/lib/modules/messages/contract";
import { addTask, claimNextTask, claimTask, getPlan } from "@/lib/modules/plan/contract";
import { Team } from "@/lib/modules/sessions/testing/team";
import { readMigrations } from "@/lib/platform/db/migrate";
import { openPostgres } from "@/lib/platform/db/postgres";
import { toHallError } from "@/lib/platform/errors/to-hall-error";
import { makeDataFolder } from "@/lib/testing/data-folder";
import { findPostgres, OwnPostgres } from "@/lib/testing/own-postgres";
import { ROOT } from "@/scripts/lib/run.mjs";
import { Shell } from "../support/cli";
import { openStream } from "../support/open-stream";
import { TestServer } from "../support/test-server";

const model = useModelStandIn({ MYCELIUM_LLM_TIMEOUT_S: "300" });
let postgres: OwnPostgres;
let servers: TestServer[] = [];
let one: TestServer;
let other: TestServer;

beforeAll(async () => {
  const programs = findPostgres();
  if (!programs) throw new Error("Set POSTGRES_BIN to the programs of a PostgreSQL with pgvector.");
  postgres = await OwnPostgres.create(programs);
  const folder = await makeDataFolder(postgres.url);

  // The key tells the stand-in which server is asking.
  servers = ["0", "1"].map((key) => new TestServer({ ...model.env, LLM_API_KEY: `server-${key}` }));
  [one, other] = servers;
  for (const server of servers) server.folder = folder;
  await Promise.all(servers.map((server) => server.start()));
});

afterAll(async () => {
  await one?.kill();
  await other?.dispose().finally(() => postgres.remove());
});

const times = <T>(count: number, make: (at: number, server: TestServer) => T) =>
  Array.from({ length: count }, (_, at) => make(at, servers[at % 2]));
const post = (server: TestServer, room: string, content: string) =>
  server.call(postMessage, { room, sender_handle: "planner", content });
const streamOf = (room: string) => `/api/rooms/${room}/messages/stream`;
const health = (server: TestServer) => server.request("GET", "/api/health");

async function expectOneOutcome(server: TestServer, room: string) {
  const team = new Team(server, room);
  expect(await team.consensus("planner")).toMatchObject({ reason: "agreed", cfn_persisted: true });
  expect(await team.messages("coordination_consensus")).toHaveLength(1);
  const { tasks } = await server.call(getPlan, { room });
  expect(tasks.map(({ text }) => text.split(":")[0])).toEqual(["budget", "day"]);
  const records = await server.call(listMemories, { room });
  expect(records.map(({ version }) => version)).toEqual([1, 1, 1]);
}

async function applySettings(toml: string) {
  await writeFile(path.join(one.dataDir, "config.toml"), toml);
  await one.call(applyConfig, {});
}

test("two servers that start at once on an empty database both serve it", async () => {
  const room = await one.newRoom();

  expect((await other.request("GET", `/api/rooms/${room}`)).status).toBe(200);
  expect(one.output + other.output).not.toMatch(/"level":"(warn|error)"/);
});

test("of agents on both servers, one wins a claim, and no two are given one task", async () => {
  const room = await one.newRoom();
  const tasks = await Promise.all(
    times(8, (at, server) => server.call(addTask, { room, text: `task ${at}` })),
  );

  const claims = await Promise.allSettled(
    times(20, (at, server) => server.call(claimTask, { room, id: tasks[0].id, handle: `a${at}` })),
  );
  const given = await Promise.all(
    times(12, (at, server) => server.call(claimNextTask, { room, handle: `b${at}` })),
  );

  const winners = claims.flatMap((claim) => ("value" in claim ? claim.value.claimed_by : []));
  expect(winners).toHaveLength(1);
  expect(claims.flatMap((claim) => ("reason" in claim ? claim.reason.body : []))).toEqual(
    times(19, () => expect.objectContaining({ code: "task_claimed", claimed_by: winners[0] })),
  );
  const rest = tasks.slice(1).map(({ id }) => id);
  expect(given.flatMap((task) => task?.id ?? []).sort()).toEqual(rest.sort());
});

test("writes to one memory from both servers each get a version of their own", async () => {
  const room = await one.newRoom();

  const written = await Promise.all(
    times(20, (at, server) =>
      server.call(writeMemories, { room, items: [{ key: "a", value: `${at}`, created_by: "x" }] }),
    ),
  );

  const byVersion = written.flat().sort((a, b) => a.version - b.version);
  expect(byVersion.map(({ version }) => version)).toEqual(times(20, (at) => at + 1));
  expect(await other.call(listMemories, { room })).toEqual([byVersion[19]]);
});

test("settings applied on one server reach the other", async () => {
  await applySettings("[negotiation]\nn_steps = 33\n");

  await expect
    .poll(async () => (await other.call(getConfig, {})).settings["negotiation.n_steps"])
    .toBe(33);
});

test("a message whose commit is overtaken is still delivered, and by one server only", async () => {
  const room = await one.newRoom();
  const send = (server: TestServer, content: string) =>
    server.call(postMessage, { room, sender_handle: "planner", recipient_handle: "lee", content });
  const take = async (server: TestServer) =>
    (await server.call(takeInbox, { handle: "lee" })).items.map(({ text }) => text);

  const sql = new pg.Client(one.folder.env.DATABASE_URL);
  await sql.connect();
  onTestFinished(() => sql.end());
  // Holds one message's transaction open after it has drawn its numbers.
  await sql.query(`
    CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN PERFORM pg_advisory_xact_lock(19); RETURN NULL; END';
    CREATE TRIGGER hold AFTER INSERT ON messages
      FOR EACH ROW WHEN (NEW.content = 'Late') EXECUTE FUNCTION hold();
    SELECT pg_advisory_lock(19)`);
  const held = "SELECT FROM pg_locks WHERE locktype = 'advisory' AND objid = 19 AND NOT granted";

  const late = send(one, "Late");
  await expect.poll(async () => (await sql.query(held)).rowCount).toBe(1);
  await send(other, "Prompt");
  expect(await take(other)).toEqual(["Prompt"]);

  await sql.query("SELECT pg_advisory_unlock(19)");
  await late;
  await sql.query("DROP FUNCTION hold CASCADE");
  expect((await Promise.all(servers.map(take))).flat()).toEqual(["Late"]);
});

describe("when a server is killed", () => {
  test("in mid-round, its seat and its reader go on at the other, and miss nothing", async () => {
    const room = await one.newRoom();
    const [here, there] = servers.map((server) => new Team(server, room));
    const before = await openStream(one, streamOf(room), "0");
    const witness = await openStream(other, streamOf(room), "0");
    await here.open({}, { planner: {}, reviewer: {} });
    await here.reply("planner", "reject");
    await there.reply("reviewer", "reject");
    await here.tick("planner");
    await here.reply("planner", "accept");
    const posts = Promise.allSettled(times(40, (at, server) => post(server, room, `post ${at}`)));
    await expect.poll(before.contents, { interval: 1 }).toContain("post 1");

    await one.kill();
    await before.ended;
    const after = await openStream(other, streamOf(room), before.events.at(-1)?.id);
    expect((await there.tick("reviewer")).round).toBe(2);
    await there.reply("reviewer", "accept");

    await expectOneOutcome(other, room);
    const acknowledged = (await posts).flatMap((sent) => ("value" in sent ? sent.value : []));
    await post(other, room, "last");
    const upToLast = (events: typeof after.events) =>
      events.slice(0, events.findIndex(({ item }) => item.content === "last") + 1);
    for (const reader of [after, witness]) await expect.poll(reader.contents).toContain("last");
    expect([...before.events, ...upToLast(after.events)]).toEqual(upToLast(witness.events));
    expect(witness.events.map(({ item }) => item)).toEqual(expect.arrayContaining(acknowledged));
    await one.start();
  });

  test("between consensus and the plan, the other writes the plan, once", async () => {
    model.play("plan", hangs, says({}));
    const room = await one.newRoom();
    const [here, there] = servers.map((server) => new Team(server, room));
    await here.open();
    await there.reply("planner", "accept");
    const lastReply = here.reply("reviewer", "accept").catch(() => {});
    await expect.poll(() => model.asked("plan")).toHaveLength(1);
    const isOne = model.asked("plan")[0].authorization === "Bearer server-0";
    const [victim, survivor] = isOne ? [one, other] : [other, one];
    expect((await survivor.call(getPlan, { room })).tasks).toEqual([]);

    await victim.kill();

    await expectOneOutcome(survivor, room);
    expect(model.asked("plan")).toHaveLength(2);
    await Promise.all([lastReply, victim.start()]);
  });
});

describe("when PostgreSQL goes away", () => {
  test.each(["fast", "immediate"] as const)(
    "(%s), calls get 503 meanwhile, and then streams, deadlines and the index go on",
    async (mode) => {
      const room = await one.newRoom();
      const stream = await openStream(other, streamOf(room));
      const team = new Team(one, room);
      await team.open({ join_window_s: 1, expect: [] }, { planner: {} });
      const statuses = new Set<number>();
      const writing = times(6, async (at, server) => {
        const items = [{ key: `busy/${at}`, value: "again", created_by: "x" }];
        for (let status = 201; status === 201; statuses.add(status)) {
          ({ status } = await server.request("POST", `/api/rooms/${room}/memory`, { items }));
        }
      });
      await expect.poll(() => statuses.size).toBe(1);

      await postgres.stop(mode);
      await Promise.all(writing);
      await writeFile(path.join(one.dataDir, "rooms", room, "by-hand.md"), "Written meanwhile.\n");

      expect([...statuses]).toEqual([201, 503]);
      for (const server of servers) {
        const outage = { status: 503, body: { code: "database_unavailable" } };
        expect(await health(server)).toMatchObject(outage);
        expect(await server.request("GET", `/api/rooms/${room}/plan`)).toMatchObject(outage);
      }

      await postgres.start();
      await expect.poll(async () => (await health(one)).status).toBe(200);
      await post(one, room, "back");

      await expect.poll(stream.contents).toContain("back");
      expect((await team.consensus()).reason).toBe("not_enough_agents");
      await expect
        .poll(() => other.call(listMemories, { room, prefix: "by-hand" }))
        .toHaveLength(1);
      expect(one.output + other.output).not.toContain('"level":"error"');
    },
  );

  test("work that held a lock cannot go on as if it still did", async () => {
    const quiet = { info() {}, warn() {}, error() {} };
    const db = await openPostgres(one.folder.env.DATABASE_URL!, await readMigrations(ROOT), quiet);
    onTestFinished(() => db.close());
    const count = async () => db.prisma.room.count();
    let resume: (() => void) | undefined;
    const work = db.withLock("held", async () => {
      await new Promise<void>((resolve) => (resume = resolve));
      return Promise.allSettled([count(), db.prisma.$transaction((tx) => tx.room.count())]);
    });
    await expect.poll(() => resume).toBeDefined();

    await postgres.stop("fast");
    await postgres.start();
    await expect.poll(count).toBeGreaterThan(0);
    resume?.();

    const codes = (await work).map((end) => "reason" in end && toHallError(end.reason).body.code);
    expect(codes).toEqual(["database_unavailable", "database_unavailable"]);
    expect(await db.withLock("held", count)).toBeGreaterThan(0);
  });

  // Last, because it leaves the servers down.
  test("mycelium down still finds both servers, and they stop cleanly", async () => {
    const shell = new Shell(one.url, { MYCELIUM_DATA_DIR: one.dataDir });
    await postgres.stop("fast");
    onTestFinished(() => postgres.start());

    const stopped = await shell.ok("mycelium down");

    for (const server of servers) {
      expect(stopped).toContain(server.url);
      expect(await server.stop()).toBe(0);
    }
  });
});
