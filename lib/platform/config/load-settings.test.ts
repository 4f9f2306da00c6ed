import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadSettings, saveSetting } from "./load-settings";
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
  expect(() => loadSettings({ ...env, DATABASE_URL: "mysql://u:swordfish@db" })).toThrow(
    /^DATABASE_URL (?!.*swordfish)/,
  );
});
