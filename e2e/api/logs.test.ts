import { writeFileSync } from "node:fs";
import path from "node:path";
import { Keypair } from "@stellar/stellar-sdk";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openStore } from "@/lib/modules/backup/store";
import { fails, useModelStandIn } from "@/lib/modules/llm/testing/stand-in";
import { NEEDS } from "@/lib/modules/sessions/table/testing/party";
import { resolvePaths } from "@/lib/platform/config/paths";
import { settingsSchema } from "@/lib/platform/config/settings";
import { readOwnerToken } from "@/lib/platform/crypto/token-format";
import { migrate, readMigrations } from "@/lib/platform/db/migrate";
import { makeDataFolder } from "@/lib/testing/data-folder";
import { launchServer } from "@/scripts/lib/launch-server.mjs";
import { ROOT } from "@/scripts/lib/run.mjs";
import { TestServer } from "../support/test-server";

const TEXT = "words-that-a-user-wrote";
const MODEL_KEY = "key-of-the-model";
const WEBHOOK_SECRET = "secret-of-the-webhook";
const STELLAR_SECRET = Keypair.random().secret();

const model = useModelStandIn({
  LLM_API_KEY: MODEL_KEY,
  MYCELIUM_GITHUB_WEBHOOK_SECRET: WEBHOOK_SECRET,
  MYCELIUM_STELLAR_SECRET_KEY: STELLAR_SECRET,
  MYCELIUM_AUTH: "token",
  MYCELIUM_LOG_LEVEL: "debug",
});
const server = new TestServer(model.env);

/** So that a real database error, which quotes its row, passes through Prisma to the log. */
beforeAll(async () => {
  server.folder = await makeDataFolder();
  const { env } = server.folder;
  const migrations = await readMigrations(ROOT);
  const paths = resolvePaths(ROOT, env, settingsSchema.parse({}));
  const { sql, close } = await openStore({ paths, databaseUrl: env.DATABASE_URL, migrations });
  await migrate(sql, migrations);
  await sql.exec("ALTER TABLE messages ADD CHECK (sender <> 'unlucky' OR content::int > 0)");
  await close();
  model.env.MYCELIUM_STELLAR_HORIZON_URL = model.env.LLM_BASE_URL;
  await server.start();
});
afterAll(() => server.dispose());

test("the log has a line for each call, and no secret or text of a user's", async () => {
  const owner = readOwnerToken(server.dataDir)!;
  const call = async (route: string, input = {}, token = owner, more = {}) => {
    const response = await fetch(`${server.url}/api/${route}`, {
      method: "POST",
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...more },
      body: JSON.stringify(input),
    });
    return { status: response.status, headers: response.headers, body: await response.json() };
  };
  for (const name of ["shop", "party"]) await call("rooms", { name });
  const { token } = (await call("tokens", { handle: "ana" })).body;
  const login = (await call("login", { token })).headers.get("set-cookie")!;
  const wrongToken = `${token.slice(0, 10)}X${token.slice(10)}`;
  expect((await call("rooms/shop/messages", {}, wrongToken)).status).toBe(401);

  await call("rooms/shop/messages", { sender_handle: "ana", content: TEXT }, token);
  await call("rooms/shop/messages", { sender_handle: "ana", message_type: TEXT }, token);
  const fault = await call("rooms/shop/messages", { sender_handle: "unlucky", content: TEXT });
  expect(fault.status).toBe(500);
  writeFileSync(path.join(server.dataDir, "rooms/shop/broken.md"), `---\na: *${TEXT}\n---\n`);

  model.play("agenda", (response, asked) =>
    fails(400, asked.material + MODEL_KEY)(response, asked),
  );
  await call("rooms/shop/sessions/spawn", { topic: TEXT, expect: ["ana", "bo"] });
  const { seat_key } = (await call("rooms/shop/sessions", { agent_handle: "ana", intent: TEXT }))
    .body;
  await call("rooms/shop/sessions", { agent_handle: "bo", intent: TEXT }, owner, {
    "x-seat-key": seat_key,
  });

  await call("rooms/party/sessions/spawn", { topic: TEXT, needs: NEEDS });
  const { code } = (await call("rooms/party/table/invites")).body;
  await server.request("GET", `/join/${code}`);
  const seat = await call(`invites/${code}`, { name: "guest" }, "");
  const cookies = [login, seat.headers.get("set-cookie")!].map((line) => /=([^;]+)/.exec(line)![1]);

  // The log does name files, so these reach it.
  for (const secret of [WEBHOOK_SECRET, STELLAR_SECRET, token, seat_key]) {
    writeFileSync(path.join(server.dataDir, "rooms/party", `${secret} x.md`), "---\na: *b\n---\n");
  }

  await expect.poll(() => server.output.match(/\(hidden\) x\.md/g)?.length).toBe(4);
  await expect.poll(() => server.output).toContain("broken.md");
  await expect.poll(() => server.output).toContain("agenda fell back");
  await server.stop();

  const secrets = [
    TEXT,
    MODEL_KEY,
    WEBHOOK_SECRET,
    STELLAR_SECRET,
    owner,
    token,
    wrongToken,
    seat_key,
    code,
  ];
  expect(
    [...secrets, ...cookies].filter((secret) => !secret || server.output.includes(secret)),
  ).toEqual([]);

  const lines = server.output
    .trim()
    .split("\n")
    .filter((line) => !line.startsWith("▸"));
  const posts = lines
    .map((line) => JSON.parse(line))
    .filter((line) => /post_message/.test(line.operation ?? line.msg));
  const common = { level: "debug", door: "rest", room: "shop", ms: expect.any(Number) };
  expect(posts).toMatchObject([
    { status: 401 },
    { ...common, status: 201, handle: "ana" },
    { ...common, status: 422, code: "invalid" },
    { level: "error", error: { stack: expect.any(Array) } },
    { ...common, status: 500 },
  ]);
  expect(JSON.stringify(posts[3])).toContain("22P02");
});

test("a start that cannot use its PostgreSQL says so without the password", async () => {
  const DATABASE_URL = `postgres://hall:password-of-the-database@${new URL(model.env.LLM_BASE_URL).host}/hall`;

  const failure = await launchServer({ ...server.folder.env, DATABASE_URL }).catch(String);

  expect(failure).toContain("DATABASE_URL cannot be used");
  expect(failure).not.toContain("password-of-the-database");
});
