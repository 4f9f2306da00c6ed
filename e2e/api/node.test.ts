import { appendFileSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { applyConfig } from "@/lib/host/contract";
import {
  getAllianceCode,
  getStellar,
  listAlliances,
  unlockPrompt,
} from "@/lib/modules/node/contract";
import { configureStellar } from "@/lib/modules/node/testing/configure-stellar";
import { HorizonStandIn } from "@/lib/modules/node/testing/horizon-stand-in";
import { Team } from "@/lib/modules/sessions/testing/team";
import { ROOT } from "@/scripts/lib/run.mjs";
import { enterRoom, Shell } from "../support/cli";
import { connectOverHttp } from "../support/mcp";
import { useServer } from "../support/use-server";

const REPORT_SDK = path.join(ROOT, "e2e", "support", "report-stellar-sdk.mjs");
const SDK_LOADED = "The Stellar SDK has loaded";

const server = useServer({ NODE_OPTIONS: `--import ${JSON.stringify(REPORT_SDK)}` });
const horizon = new HorizonStandIn();
beforeAll(() => horizon.start());
afterAll(() => horizon.stop());

async function configure(changes = {}) {
  await configureStellar(server.dataDir, horizon, changes);
  await server.call(applyConfig, {});
}

async function unlock(alliance: string) {
  const { code } = await server.call(getAllianceCode, { alliance });
  return { code, ...(await server.call(unlockPrompt, { alliance, code })) };
}

// First, because the tests after it load the SDK.
test("the Stellar SDK is loaded, and Horizon is called, only once Stellar is used", async () => {
  const shell = new Shell(server.url);
  const stellarFinding = async () =>
    JSON.parse((await shell.run("mycelium doctor --json")).stdout).findings.find(
      ({ check }: { check: string }) => check === "stellar",
    );
  await configure({ secret_key: undefined });
  expect((await stellarFinding()).detail).toMatch(/^Off/);

  await configure();
  await server.call(listAlliances, {});
  await unlock("organizma");
  await server.call(getStellar, {});
  await server.request("GET", "/alliances");
  expect(server.output).not.toContain(SDK_LOADED);
  expect(horizon.requests).toEqual([]);

  expect((await stellarFinding()).detail).toBe(`${horizon.account} holds 10000 XLM on testnet.`);
  await expect.poll(() => server.output).toContain(SDK_LOADED);
});

test("neither a code nor a line of the prompt is in the built pages", async () => {
  const { code, prompt } = await unlock("istanbul-2026");
  const built = ["static", "server/app"]
    .flatMap((folder) =>
      readdirSync(path.join(ROOT, ".next", folder), { recursive: true, withFileTypes: true }),
    )
    .filter((entry) => entry.isFile() && /\.(js|html|rsc|map)$/.test(entry.name))
    .map((entry) => readFileSync(path.join(entry.parentPath, entry.name), "utf8"))
    .join("\n");
  // Runs of plain words, which a bundler leaves as they are.
  const phrases = prompt.match(/[A-Za-z ,]{50,}/g)!;

  expect(built).toContain("get_mikoriza_prompt");
  expect(phrases.length).toBeGreaterThan(10);
  expect([code, "raven.stellar.org", ...phrases].filter((text) => built.includes(text))).toEqual(
    [],
  );
});

test("a builder registers, and updates, with nothing but the prompt", async () => {
  const shell = new Shell(server.url);
  const added = await shell.json("mycelium alliance add jam --name 'Spring jam' --json");
  expect(await shell.json("mycelium alliance code jam --json")).toEqual({ code: added.code });
  const { prompt } = await unlock("jam");
  const blocks = [...prompt.matchAll(/^```\w+\n([^]*?)^```/gm)].map((match) => match[1]);
  const manifest = blocks.find((block) => block.includes('"protocol"'))!;
  shell.write(
    "register.mjs",
    blocks.find((block) => block.startsWith("// register.mjs"))!,
  );
  symlinkSync(path.join(ROOT, "node_modules"), path.join(shell.home, "node_modules"));

  shell.write("manifest.json", manifest);
  expect(await shell.ok("node register.mjs")).toMatch(/^201 /);
  shell.write("manifest.json", manifest.replace("Your app's name", "Cüzdan"));
  await shell.ok("node register.mjs");

  const pool = await shell.ok("mycelium alliance pool jam balances");
  expect(pool).toMatch(/^Cüzdan {2}https:\/\/your-app.example {2}\S+\n {2}read_balance {2}Read/);
  await shell.ok(`mycelium alliance rm jam --node ${/\S+$/m.exec(pool)![0]}`);
  expect(await shell.ok("mycelium alliance ls")).toMatch(/jam +Spring jam +live +0 nodes/);
  expect(await shell.ok("mycelium alliance code jam --rotate")).not.toContain(added.code);
});

test("a decision is anchored and verified from the command line and MCP, until its file changes", async () => {
  await configure();
  const { room, shell } = await enterRoom(server);
  const team = new Team(server, room);
  await team.open();
  const { episode_key } = await team.agree({ budget: "high", day: "friday" });

  const { transaction } = await shell.json("mycelium session anchor --json");
  expect([...horizon.transactions.keys()]).toEqual([transaction]);
  const file = path.join(server.dataDir, "rooms", room, `${episode_key}.md`);
  shell.write("copy.md", readFileSync(file));
  expect(await shell.ok("mycelium session verify copy.md")).toContain("The anchor holds.");
  const agent = await connectOverHttp(server);
  onTestFinished(() => agent.client.close());
  expect(await agent.call("verify_anchor", { room })).toMatchObject({ verified: true });

  appendFileSync(file, "An afterthought\n");
  for (const command of ["session verify", `session verify ${file}`, "session anchor --verify"]) {
    expect(await shell.run(`mycelium ${command}`)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("has changed since it was anchored"),
    });
  }

  const env = { MYCELIUM_DATA_DIR: server.dataDir };
  const settings = await shell.ok("mycelium config show", { env });
  expect(settings).toMatch(/stellar.secret_key +\(hidden\)/);
  expect(settings + server.output).not.toContain(horizon.key.secret());
});
