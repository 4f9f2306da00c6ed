// Plays e2e/clients through the real coding clients, against a scripted model. Linux only.
// npm run check:clients [-- CLIENT... [vitest options]]
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { prepare } from "./lib/prepare.mjs";
import { ROOT, say } from "./lib/run.mjs";

/**
 * Install scripts are off, so `finish` names the one that puts a package's program in place.
 * @type {Record<string, { name: string, version: string, finish?: string }>}
 */
const PINNED = {
  "claude-code": { name: "@anthropic-ai/claude-code", version: "2.1.358", finish: "install.cjs" },
  codex: { name: "@openai/codex", version: "0.177.3" },
  gemini: { name: "@google/gemini-cli", version: "0.72.0" },
  opencode: { name: "opencode-ai", version: "1.19.5", finish: "postinstall.mjs" },
};

const INSTALLED = path.join(ROOT, ".build", "clients");

/** Not under /tmp, which Codex's sandbox may write to. It exists only inside the namespace. */
const SCRATCH = "/mnt";

/** @param {string} command @param {string[]} args @param {import("node:child_process").SpawnSyncOptions} options */
function run(command, args, options) {
  const { status, error } = spawnSync(command, args, { stdio: "inherit", ...options });
  if (error) say(`${command} could not be run: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string[]} clients */
function install(clients) {
  const missing = clients
    .flatMap((client) => PINNED[client] ?? [])
    .filter(({ name, version }) => {
      const stamp = path.join(INSTALLED, "node_modules", name, ".installed");
      return !existsSync(stamp) || readFileSync(stamp, "utf8") !== version;
    });
  if (missing.length === 0) return;

  const specs = missing.map(({ name, version }) => `${name}@${version}`);
  say(`Installing ${specs.join(", ")}`);
  mkdirSync(INSTALLED, { recursive: true });
  const flags = ["--ignore-scripts", "--save-exact", "--no-audit", "--no-fund"];
  run("npm", ["install", "--prefix", INSTALLED, ...flags, ...specs], { cwd: INSTALLED });
  for (const { name, version, finish } of missing) {
    const cwd = path.join(INSTALLED, "node_modules", name);
    const env = { PATH: process.env.PATH, HOME: INSTALLED, NODE_ENV: process.env.NODE_ENV };
    if (finish) run(process.execPath, [finish], { cwd, env });
    writeFileSync(path.join(cwd, ".installed"), version);
  }
}

/**
 * With loopback as its only network and none of this environment, a client can reach no account.
 * Whatever it leaves running ends with the namespace.
 * @param {string[]} clients @param {string[]} options
 */
function playIsolated(clients, options) {
  const asRoot = os.userInfo().uid === 0 ? [] : ["--map-root-user"];
  const namespaces = [...asRoot, "--net", "--pid", "--mount-proc", "--kill-child"];
  // The shell stays as the first process, which has to reap the orphans.
  const enter = `ip link set lo up && mount -t tmpfs tmpfs ${SCRATCH} && "$@"; exit $?`;
  const vitest = path.join(ROOT, "node_modules", "vitest", "vitest.mjs");
  const play = [process.execPath, vitest, "run", "--project", "clients", ...options];
  const folders = [path.join(INSTALLED, "node_modules", ".bin"), path.dirname(process.execPath)];
  run("unshare", [...namespaces, "sh", "-c", enter, "sh", ...play], {
    cwd: ROOT,
    env: {
      PATH: [...folders, "/usr/sbin", "/usr/bin", "/sbin", "/bin"].join(":"),
      HOME: SCRATCH,
      NODE_ENV: "test",
      NO_COLOR: "1",
      CLIENTS: clients.join(","),
      CLIENTS_SCRATCH: SCRATCH,
    },
  });
}

const args = process.argv.slice(2);
const named = args.filter((arg) => Object.hasOwn(PINNED, arg));
const clients = named.length > 0 ? named : Object.keys(PINNED);

install(clients);
await prepare();
playIsolated(
  clients,
  args.filter((arg) => !named.includes(arg)),
);
