import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadSettings, loadWithSources, removeSetting, saveSetting } from "./load-settings";
import { showSettings } from "./settings";

function withConfig(content?: string | Buffer) {
  const dir = mkdtempSync(path.join(os.tmpdir(), "mycelium-config-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  if (content !== undefined) writeFileSync(path.join(dir, "config.toml"), content);
  return { MYCELIUM_DATA_DIR: dir };
}

test("the environment wins over the file, and the file over the defaults", () => {
  const env = withConfig("[server]\nport = 9000\n[presence]\nttl_s = 5\n");

  expect(loadSettings({ ...env, MYCELIUM_PRESENCE_TTL_S: "7", PORT: "" })).toMatchObject({
    server: { port: 9000, host: "127.0.0.1" },
    presence: { ttl_s: 7 },
  });
});

test.each([
  ["a byte-order mark and CRLF", Buffer.from("\uFEFF[server]\r\nport = 9000\r\n")],
  ["UTF-16", Buffer.from("\uFEFF[server]\r\nport = 9000", "utf16le")],
  ["big-endian UTF-16", Buffer.from("\uFEFFserver.port = 9000", "utf16le").swap16()],
])("a file saved with %s reads as a clean one", (_, content) => {
  expect(loadSettings(withConfig(content)).server.port).toBe(9000);
});

test.each([
  ["[negotiation]\nn_steps = 0", /^negotiation\.n_steps in .* bad value/],
  ["[negotiation]\nnsteps = 3", /^negotiation\.nsteps in .* not a setting/],
  ["[negotiation", /config\.toml cannot be read/],
])("the file %j is refused by name", (content, message) => {
  expect(() => loadSettings(withConfig(content))).toThrow(message);
});

test("saving a setting types it and keeps the others", async () => {
  const env = withConfig("[negotiation]\njoin_window_s = 5\n");

  await saveSetting(env, "negotiation.n_steps", "30");
  await saveSetting(env, "github.webhook_secret", "007");

  await expect(saveSetting(env, "negotiation.n_steps", "many")).rejects.toThrow(
    "negotiation.n_steps",
  );
  expect(loadSettings(env)).toMatchObject({
    negotiation: { n_steps: 30, join_window_s: 5 },
    github: { webhook_secret: "007" },
  });
});

test("a secret is not shown, in a listing or in an error", () => {
  const env = withConfig();

  const shown = showSettings(loadSettings({ ...env, DATABASE_URL: "postgres://u:swordfish@db/x" }));

  expect(shown["database.url"]).toBe("(hidden)");
  expect(() => loadSettings({ ...env, MYCELIUM_DATABASE_URL: "mysql://u:swordfish@db" })).toThrow(
    /^MYCELIUM_DATABASE_URL (?!.*swordfish)/,
  );
});

test.each([
  ["server.port", "PORT", "MYCELIUM_PORT", "3000"],
  ["database.url", "DATABASE_URL", "MYCELIUM_DATABASE_URL", "postgres://db/app"],
  ["llm.base_url", "LLM_BASE_URL", "MYCELIUM_LLM_BASE_URL", "http://llm.example/v1"],
  ["llm.model", "LLM_MODEL", "MYCELIUM_LLM_MODEL", "small"],
  ["llm.api_key", "LLM_API_KEY", "MYCELIUM_LLM_API_KEY", "sk-app"],
  ["embeddings.hub_url", "HF_ENDPOINT", "MYCELIUM_EMBEDDINGS_HUB_URL", "https://hub.example"],
])("%s is read from %s, unless %s is set", (key, shared, own, value) => {
  const env = withConfig();

  expect(loadWithSources({ ...env, [shared]: value }).sources[key]).toBe(shared);
  expect(loadWithSources({ ...env, [shared]: "?", [own]: value }).sources[key]).toBe(own);
});

test.each(["file:./dev.db", "mysql://u:swordfish@db/app", "prisma+postgres://db/?api_key=1", "x"])(
  "DATABASE_URL=%s is ignored, with a notice",
  (DATABASE_URL) => {
    const { settings, notices } = loadWithSources({ ...withConfig(), DATABASE_URL });

    expect(settings.database.url).toBeUndefined();
    expect(notices).toEqual(["DATABASE_URL is not a PostgreSQL address, so it is ignored."]);
  },
);

test("a stored choice of the embedded database, or of a hub, wins over another program's variable", () => {
  const env = withConfig('database.url = "embedded"\nembeddings.hub_url = "https://own.example"');
  const theirs = { DATABASE_URL: "postgres://db/app", HF_ENDPOINT: "https://hub.example" };

  expect(showSettings(loadSettings({ ...env, ...theirs }))).toMatchObject({
    "database.url": "embedded",
    "embeddings.hub_url": "https://own.example",
  });
});

test("removing a setting brings back its default, and can mend a file with a stray key", async () => {
  const env = withConfig("[llm]\nenabled = false\ntimeout_s = 5\n[old]\nkey = 1\n");

  expect(await removeSetting(env, "old.key")).toBe(true);
  expect(loadSettings(env).llm.enabled).toBe(false);
  expect(await removeSetting(env, "llm.enabled")).toBe(true);
  expect(await removeSetting(env, "llm.enabled")).toBe(false);

  expect(loadSettings(env).llm).toMatchObject({ enabled: true, timeout_s: 5 });
  await expect(removeSetting(env, "llm.enable")).rejects.toThrow("There is no setting");
});
