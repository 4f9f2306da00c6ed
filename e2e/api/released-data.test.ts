// scripts/lib/release/fill-hall.mjs made the rooms, agents and texts that these tests name.
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { brotliDecompressSync } from "node:zlib";
import * as tar from "tar";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { clockAt, readLog } from "@/scripts/lib/release/outside.mjs";
import { RELEASES } from "../released/releases";
import { Shell } from "../support/cli";
import { TestServer } from "../support/test-server";

const SHOP = "/api/rooms/shop";
/** The quantised model's arithmetic differs a little between processors. */
const COSINE_TOLERANCE = 0.03;

/** A data folder holds an embedded database, so a run on PostgreSQL has only the backup to try. */
const SOURCES = process.env.TEST_DATABASE_URL ? ["backup"] : ["data folder", "backup"];
const CASES = RELEASES.flatMap((release) => SOURCES.map((source) => ({ ...release, source })));

describe.each(CASES)("the $source that $name wrote", ({ source, read, readJson }) => {
  const { endedAt, config, files, secrets, searches, reads, log } = readJson("contents.json.gz");
  const isFolder = source === "data folder";
  const env = { ...clockAt(endedAt + 60_000), MYCELIUM_AUTH: "token" };
  let dataDir: string;
  let server: TestServer;
  let ownerToken: string;

  const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

  /** As the owner, unless the headers say otherwise. */
  async function call(method: string, route: string, body?: object, headers = {}) {
    const owner = "cookie" in headers ? {} : bearer(ownerToken);
    const answer = await server.request(method, route, body, { ...owner, ...headers });
    expect(answer.status, `${route}: ${answer.body.detail}`).toBeLessThan(300);
    return answer;
  }
  const get = async (route: string, headers = {}) =>
    (await call("GET", route, undefined, headers)).body;
  const post = async (route: string, body: object, headers = {}) =>
    (await call("POST", route, body, headers)).body;

  async function openFolder() {
    dataDir = mkdtempSync(path.join(os.tmpdir(), "mycelium-released-"));
    tar.extract({ cwd: dataDir, sync: true }).end(brotliDecompressSync(read("data-folder.tar.br")));
    server = new TestServer({ ...env, MYCELIUM_DATA_DIR: dataDir });
    await server.start();
    ownerToken = secrets.owner;
  }

  /** A backup holds neither the settings nor the owner's token. */
  async function restoreBackup() {
    server = new TestServer(env);
    await server.start();
    dataDir = server.dataDir;
    ownerToken = readFileSync(path.join(dataDir, "hall", "owner-token"), "utf8").trim();
    writeFileSync(path.join(dataDir, "config.toml"), config);
    await post("/api/config/apply", {});

    const response = await fetch(`${server.url}/api/restore`, {
      method: "POST",
      headers: { ...bearer(ownerToken), "content-type": "application/gzip" },
      body: read("backup.tar.gz"),
    });
    expect(response.status, await response.text()).toBe(200);
  }

  beforeAll(async () => {
    await (isFolder ? openFolder() : restoreBackup());
    // Whatever the first scan of the files changes must show in the reads.
    await vi.waitUntil(async () => (await get("/api/health")).index_pending === 0, 120_000);
  });

  afterAll(async () => {
    await server?.dispose();
    if (dataDir) rmSync(dataDir, { recursive: true, force: true, maxRetries: 3 });
  });

  // The tests that only read come first.

  test("answers every read as the release did, or with more fields", async () => {
    expect(reads.length).toBeGreaterThan(0);
    for (const { route, headers, answer } of reads) {
      expect.soft(await get(route, headers), route).toMatchObject(answer);
    }
  });

  test("keeps every file of its rooms, byte for byte", () => {
    const hashOf = (file: string) =>
      createHash("sha256")
        .update(readFileSync(path.join(dataDir, "rooms", file)))
        .digest("hex");

    expect(Object.keys(files)).toContain("shop/context/refunds.md");
    for (const [file, hash] of Object.entries(files)) expect(hashOf(file), file).toBe(hash);
  });

  test("replays its log under the same ids", async () => {
    const lastId = Math.max(...Object.keys(log).map(Number));

    expect(await readLog(server.url, ownerToken, lastId)).toMatchObject(log);
  });

  // Today's vector for the query meets a folder's stored vectors. A backup's are made again.
  test("finds its notes as near to each query as the release did", async () => {
    for (const { request, ranking } of searches) {
      const search = () => post(`${SHOP}/memory/search`, request);
      await expect.poll(async () => (await search()).mode).toBe(request.mode);
      const { results } = await search();

      expect(results[0].memory.key, request.query).toBe(ranking[0].key);
      expect(results).toHaveLength(ranking.length);
      for (const { key, similarity } of request.mode === "semantic" ? ranking : []) {
        const found = results.find(({ memory }) => memory.key === key);
        expect(Math.abs(found.similarity - similarity), key).toBeLessThan(COSINE_TOLERANCE);
      }
    }
  });

  test("lets in a member's token and login, to their room only, and no revoked token", async () => {
    const statusOf = async (room: string, headers: Record<string, string>) =>
      (await server.request("GET", `/api/rooms/${room}`, undefined, headers)).status;

    for (const headers of [bearer(secrets.member), { cookie: secrets.loginCookie }]) {
      expect(await statusOf("shop", headers)).toBe(200);
      expect(await statusOf("demo", headers)).toBe(403);
    }
    expect(await statusOf("shop", bearer(secrets.revoked))).toBe(401);
  });

  test("tells an agent what it had not been told, and nothing twice", async () => {
    const noticesFor = async (agent: string) => {
      const asking = { "x-agent-id": agent, "x-mycelium-notices": "1" };
      const { headers } = await call("GET", SHOP, undefined, asking);
      return decodeURIComponent(headers.get("x-mycelium-notices") ?? "");
    };

    const notices = await noticesFor("builder");
    expect(notices).toContain("Untold message");
    expect(notices).toContain("Untold task");
    expect(notices).not.toContain("Told");
    expect(await noticesFor("reviewer")).not.toContain("Told");
  });

  test("knows a message that is sent again", async () => {
    const message = { sender_handle: "planner", recipient_handle: "builder" };
    const again = { ...message, content: "Told message" };
    const { messages } = await get(`${SHOP}/messages?recipient=builder`);

    const { id } = await post(`${SHOP}/messages`, again, { "idempotency-key": "first" });

    expect(id).toBe(messages.at(-1).id);
  });

  test("holds a claim against others, until its holder finishes the task", async () => {
    const { tasks } = await get(`${SHOP}/plan`);
    const task = `${SHOP}/plan/tasks/${tasks.find(({ claimed_by }) => claimed_by).id}`;

    expect(
      await server.request("POST", `${task}/claim`, { handle: "rival" }, bearer(ownerToken)),
    ).toMatchObject({ status: 409, body: { claimed_by: "builder" } });
    await post(`${task}/toggle`, { done: true, handle: "builder" }, bearer(secrets.member));

    const { changes } = await get(`${SHOP}/plan/changes`);
    expect(changes[0].tasks).toContainEqual(
      expect.objectContaining({ kind: "ticked", text: "Write the migration", by: "builder" }),
    );
    expect(changes[0].seq).toBeGreaterThan(Math.max(...Object.keys(log).map(Number)));
  });

  test("carries a session on from the middle of its round to an agreement", async () => {
    const seat = { "x-seat-key": secrets.seatKey };
    const { current_offer } = await get(`${SHOP}/negotiation`);
    const turn = () => get(`${SHOP}/negotiation/await?handle=tester`, seat);
    expect(await turn()).toMatchObject({ type: "tick", round: 2 });

    // The other seat accepted before the upgrade.
    await post(`${SHOP}/negotiation/reply`, { handle: "tester", action: "accept", round: 2 }, seat);

    expect(await turn()).toMatchObject({ type: "consensus", assignments: current_offer });
    const { tasks } = await get(`${SHOP}/plan`);
    expect(tasks.map(({ text }) => text).join()).toContain(`queue: ${current_offer.queue}`);
  });

  test("signs a Table's next line onto the release's, and seats a guest by its invite", async () => {
    const line = { handle: "host", intent: "answer", text: "I will order it." };
    await post("/api/rooms/party/table/say", line);
    await post(`/api/invites/${secrets.invite}`, { name: "latecomer" });
    const { short_id } = await get("/api/rooms/party/negotiation");
    await post("/api/rooms/party/negotiation/abort", {});

    const shell = new Shell(server.url, { MYCELIUM_DATA_DIR: dataDir });
    const { receipt } = reads.find(({ route }) => route.endsWith("/envelopes")).answer;
    const verify = `mycelium session verify ${short_id} -r party --host-key=${receipt.host_key}`;
    expect(await shell.json(`${verify} --json`)).toMatchObject({ ok: true, lines: 2 });
  });

  test.runIf(isFolder)("has the command line's chosen room, and its owner's token", async () => {
    const shell = new Shell("", { MYCELIUM_DATA_DIR: dataDir, MYCELIUM_API_URL: undefined });

    expect(await shell.ok("mycelium memory get context/refunds")).toContain("repaid in a week");
  });
});
