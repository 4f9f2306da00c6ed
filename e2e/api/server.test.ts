import { writeFile } from "node:fs/promises";
import { type IncomingMessage, request } from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { deleteMemory } from "@/lib/modules/memory/contract";
import { POSTGRES_URL } from "@/lib/testing/data-folder";
import { launchServer } from "@/scripts/lib/launch-server.mjs";
import { useServer } from "../support/use-server";

const server = useServer();

/** `fetch` would set the Host itself and tidy the path. */
function send(method: string, target: string, headers: Record<string, string>, body?: string) {
  const { hostname, port } = new URL(server.url);
  return new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = request(
      { hostname, port, method, path: target, headers, agent: false },
      resolve,
    );
    outgoing.on("error", reject).write(body ?? "");
  }).then(async (answer) => ({
    status: answer.statusCode,
    body: await json(answer).catch(() => undefined),
  }));
}

test("health names the database", async () => {
  expect((await server.request("GET", "/api/health")).body).toMatchObject({
    status: "ok",
    version: expect.stringMatching(/^\d+\.\d+\.\d+/),
    database: POSTGRES_URL ? "postgres" : "embedded",
    embeddings: expect.stringMatching(/^(ready|loading|unavailable)$/),
    index_pending: 0,
  });
});

describe.each(["/", "/api/rooms", "/api/stream", "/_next/static/any.js"])("%s", (target) => {
  test.each([
    [{ host: "rebound.example" }, "bad_host"],
    [{ host: "localhost.rebound.example" }, "bad_host"],
    [{ origin: "https://other.example" }, "bad_origin"],
    [{ origin: "http://127.0.0.1:1" }, "bad_origin"],
    [{ origin: "null" }, "bad_origin"],
    [{ "sec-fetch-site": "cross-site", "sec-fetch-dest": "image" }, "bad_origin"],
  ])("refuses %j", async (headers, code) => {
    expect(await send("GET", target, headers)).toMatchObject({ status: 403, body: { code } });
  });
});

test("the Hall's own pages, and a link from anywhere, are let in", async () => {
  const host = `localhost:${new URL(server.url).port}`;
  const link = { "sec-fetch-site": "cross-site", "sec-fetch-dest": "document" };

  expect((await send("GET", "/api/rooms", { host, origin: `http://${host}` })).status).toBe(200);
  expect((await send("GET", "/api/rooms", link)).status).toBe(200);
});

describe("every refusal has a detail and a code", () => {
  const nested = `${"[".repeat(5000)}${"]".repeat(5000)}`;

  test.each([
    ["GET", "/api/nothing", undefined, 404, "no route"],
    ["GET", "/api/rooms/missing", undefined, 404, '"missing"'],
    ["GET", "/api/rooms/%E0%A4", undefined, 422, "percent"],
    ["GET", "/api/rooms/a%00b", undefined, 422, "NUL"],
    ["PUT", "/api/rooms", {}, 405, "POST, GET"],
    ["POST", "/api/rooms", "{not json", 422, "not valid JSON"],
    ["POST", "/api/rooms", "[]", 422, "JSON object"],
    ["POST", "/api/rooms", undefined, 422, "name: is required"],
    ["POST", "/api/rooms", { name: "a", description: "\0" }, 422, "NUL"],
    ["POST", "/api/rooms", '{"name": "a", "description": "\\ud800"}', 422, "surrogate"],
    ["POST", "/api/rooms", `{"name": "a", "more": ${nested}}`, 422, "32 levels"],
    ["POST", "/api/rooms", '{"name": "a", "more": {"__proto__": 1}}', 422, "__proto__"],
  ])("%s %s, case %#", async (method, target, body, status, cause) => {
    expect(await server.request(method, target, body)).toMatchObject({
      status,
      body: { detail: expect.stringContaining(cause), code: expect.any(String) },
    });
  });

  test("an address too long for Node to read", async () => {
    const answer = await server.request("GET", `/api/rooms?x=${"x".repeat(20_000)}`);

    expect(answer).toMatchObject({ status: 413, body: { code: "too_large" } });
  });

  test("a request past 8 MB is refused before it has all been sent", async () => {
    const declared = await send("POST", "/api/rooms", { "content-length": "9000000" }, "{");
    const undeclared = await send("POST", "/api/rooms", {}, " ".repeat(8 * 1024 * 1024 + 1));

    expect(declared).toMatchObject({ status: 413, body: { code: "too_large" } });
    expect(undeclared).toMatchObject({ status: 413, body: { code: "too_large" } });
  });

  test('deleting the key ".." does not delete its room', async () => {
    const room = await server.newRoom();

    await expect(server.call(deleteMemory, { room, key: ".." })).rejects.toMatchObject({
      status: 422,
    });
    expect((await send("DELETE", `/api/rooms/${room}/memory/%2e%2e`, {})).status).toBe(422);
    expect((await server.request("GET", `/api/rooms/${room}`)).status).toBe(200);
  });
});

describe("a start is refused", () => {
  const start = (env: object) => launchServer({ ...server.folder.env, ...env });

  test.runIf(!POSTGRES_URL)("on a data folder in use, naming the server that has it", async () => {
    await expect(start({})).rejects.toThrow(new RegExp(`already running.*${server.url}`));
    expect((await server.request("GET", "/api/health")).status).toBe(200);
  });

  test("with no login on an address other than loopback", async () => {
    await expect(start({ MYCELIUM_HOST: "0.0.0.0", MYCELIUM_AUTH: "none" })).rejects.toThrow(
      "MYCELIUM_AUTH is none",
    );
  });

  test.runIf(process.platform === "linux")("on a Linux without glibc, such as Alpine", async () => {
    const asOnMusl = "--import=data:text/javascript,process.report.getReport=()=>({header:{}})";

    await expect(start({ NODE_OPTIONS: asOnMusl })).rejects.toThrow("needs glibc");
  });

  test("on a bad setting, by its name", async () => {
    await expect(start({ PORT: "eighty" })).rejects.toThrow("PORT has a bad value");
  });
});

test("applying the config takes what it can, and a broken file changes nothing", async () => {
  const file = path.join(server.dataDir, "config.toml");
  const apply = () => server.request("POST", "/api/config/apply");

  await writeFile(file, '[negotiation]\nn_steps = 30\n[server]\nhost = "localhost"\n');
  expect((await apply()).body).toEqual({
    applied: ["negotiation.n_steps"],
    needs_restart: ["server.host"],
  });

  await writeFile(file, "[negotiation]\nn_steps = 0\n");
  expect((await apply()).body.detail).toContain("negotiation.n_steps");
  expect((await server.request("GET", "/api/config")).body.settings["negotiation.n_steps"]).toBe(
    30,
  );
});
