import { readFileSync, rmSync } from "node:fs";
import { request } from "node:http";
import os from "node:os";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { ownerTokenFile } from "@/lib/platform/crypto/token-format";
import { Shell } from "../support/cli";
import { useServer } from "../support/use-server";

const server = useServer({ MYCELIUM_HOST: "0.0.0.0", MYCELIUM_TRUSTED_PROXIES: "loopback" });

const ownerToken = () => readFileSync(ownerTokenFile(server.dataDir), "utf8").trim();
const ownersShell = () => new Shell(server.url, { MYCELIUM_DATA_DIR: server.dataDir });
const asOwner = (method: string, target: string, body?: object) =>
  server.request(method, target, body, { authorization: `Bearer ${ownerToken()}` });

beforeAll(() => asOwner("POST", "/api/rooms", { name: "shop" }));

test("a Hall that asks for tokens gets no line of code, unless the repository allows it", async () => {
  const shell = ownersShell();
  const { main, linked } = shell.makeProject();
  const source = (value: string) => `function total() {\n  return ${value};\n}\n`;
  shell.write(`${main}/src/index.ts`, source("sum"));
  shell.write(`${linked}/src/index.ts`, source("secret"));
  const reported = async () => {
    await shell.ok("mycelium forecast", { cwd: main });
    return shell.ok("mycelium who --json");
  };

  const plain = await reported();
  expect(plain).toContain('"symbols":["total"]');
  expect(plain).not.toContain("secret");

  shell.git(main, "config", "mycelium.shareLines", "true");
  expect(await reported()).toContain("return secret");
});

test("an agent elsewhere works by a token from the owner's CLI, until it is revoked", async () => {
  const owner = ownersShell();
  const token = (await owner.ok("mycelium token create --handle ada -r shop --room docs")).trim();
  const agent = new Shell(server.url, { MYCELIUM_TOKEN: token, MYCELIUM_ROOM: "shop" });
  const { main: cwd } = agent.makeProject();
  const edit = { hook_event_name: "PreToolUse", tool_name: "Edit", cwd };
  const rpc = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "catch_up" } };

  const [note, connected, mcp, findings, without] = await Promise.all([
    agent.json("mycelium memory set hello text --json", { cwd }),
    agent.ok("mycelium connect codex && cat .codex/* AGENTS.md", { cwd }),
    agent.ok(
      `: > out; (echo '${JSON.stringify(rpc)}'; until [ -s out ]; do sleep 0.1; done) | mycelium mcp > out; cat out`,
    ),
    agent.run("mycelium doctor"),
    agent.run("mycelium room ls", { env: { MYCELIUM_TOKEN: "" } }),
    agent.ok("mycelium hook", {
      input: JSON.stringify({ ...edit, tool_input: { file_path: "src/index.ts" } }),
    }),
  ]);

  expect(note).toMatchObject({ created_by: "ada" });
  expect(connected).toContain('"MYCELIUM_TOKEN"');
  expect(connected).not.toContain(token);
  expect(mcp).toContain("# shop");
  expect(findings.stdout).toMatch(/ok +token +ada, in shop, docs/);
  expect(without).toMatchObject({ code: 1, stderr: expect.stringContaining("MYCELIUM_TOKEN") });
  expect((await asOwner("GET", "/api/presences")).body.presences).toContainEqual(
    expect.objectContaining({ agent_id: "ada", working_set: ["src/index.ts"] }),
  );

  const [id] = (await owner.ok("mycelium token ls")).split(" ");
  expect(await owner.ok(`mycelium token revoke ${id}`)).toContain("ada");
  expect((await agent.run("mycelium room ls")).stderr).toContain("revoked");
  expect(server.output).not.toContain(token);
});

test("the owner's CLI keeps its token from any other address", async () => {
  const { port } = new URL(server.url);
  const shell = ownersShell();
  const record = (await shell.ok(`ls ${server.dataDir}/hall/server*.json`)).trim();
  const copy = JSON.parse(readFileSync(record, "utf8"));
  // As if this data folder's Hall were on the next port, and the one that is called a stranger's.
  shell.write("data/hall/owner-token", ownerToken());
  shell.write(
    `data/hall/${path.basename(record)}`,
    JSON.stringify({ ...copy, url: `http://127.0.0.1:${Number(port) + 1}` }),
  );
  const env = { MYCELIUM_DATA_DIR: path.join(shell.home, "data") };

  expect((await shell.run("mycelium room ls", { env })).stderr).toContain("needs a token");
});

test("an invite names this machine's network address, if it has one", async () => {
  await asOwner("POST", "/api/rooms", { name: "party" });
  await asOwner("POST", "/api/rooms/party/sessions/spawn", {});
  const { url } = (await asOwner("POST", "/api/rooms/party/table/invites")).body;
  const own = Object.values(os.networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ family }) => family === "IPv4");
  const outward = own.filter(({ internal }) => !internal);

  expect((outward[0] ? outward : own).map(({ address }) => address)).toContain(
    new URL(url).hostname,
  );
});

test.each([
  ["192.0.2.7:8000", 200],
  ["[2001:db8::7]:8000", 200],
  [os.hostname(), 200],
  ["rebound.example", 403],
])("a request that names the host %s gets %i", async (host, status) => {
  const answered = new Promise((resolve, reject) =>
    request(`${server.url}/api/health`, { headers: { host }, agent: false }, (answer) =>
      resolve(answer.resume().statusCode),
    )
      .on("error", reject)
      .end(),
  );

  expect(await answered).toBe(status);
});

test("behind a proxy, a guesser is known by what the proxy adds, whatever it claims", async () => {
  const signIn = (token: string, claimed: string, seen: string) =>
    server.request(
      "POST",
      "/api/login",
      { token },
      { "x-forwarded-for": `${claimed}, ${seen}`, "x-mycelium-peer": claimed },
    );
  for (let guess = 0; guess < 10; guess++)
    await signIn("wrong", `198.51.100.${guess}`, "192.0.2.1");

  const refused = await signIn("wrong", "198.51.100.99", "192.0.2.1");
  expect(refused.status).toBe(429);
  expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(0);
  expect((await signIn(ownerToken(), "192.0.2.1", "192.0.2.2")).status).toBe(200);
});

test("a lost owner's token is replaced from the command line, and then stops the Hall", async () => {
  const [shell, lost] = [ownersShell(), ownerToken()];
  rmSync(ownerTokenFile(server.dataDir));
  expect((await shell.run("mycelium token owner")).stderr).toContain("--replace");

  const fresh = (await shell.ok("mycelium token owner --replace")).trim();

  const headers = { authorization: `Bearer ${lost}` };
  expect((await server.request("GET", "/api/rooms", undefined, headers)).status).toBe(401);
  expect(fresh).toBe(ownerToken());
  expect(await shell.ok("mycelium down")).toContain("Stopped");
  for (const token of [lost, fresh]) expect(server.output).not.toContain(token);
});
