// Records what a release promises, for e2e/api/released-*.test.ts to hold later versions to:
//
//   node scripts/record-release.mjs BUILT_CHECKOUT NAME
//
// It writes e2e/released/NAME/, whose README says what each file holds. Run those tests afterwards,
// at the release's own commit: they also prove the recording.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import zlib from "node:zlib";
import * as tar from "tar";
import { fillHall } from "./lib/release/fill-hall.mjs";
import { clockAt, commandLineOf } from "./lib/release/outside.mjs";
import { probeSettings } from "./lib/release/probe-settings.mjs";
import { findCommands, readCommands, readTools, routesOf } from "./lib/release/read-interface.mjs";
import { fail, ROOT, say } from "./lib/run.mjs";

/**
 * The tests set their server's clock to the end of the recording. They cannot set the clock of a
 * PostgreSQL server, so the recording is made at a time that is still to come for that one too.
 */
const STARTED_AT = Date.UTC(2100, 0, 1);

/** A week each, so that nothing lapses while a slow test runs. */
const CONFIG = `plan.claim_ttl_s = 604800
presence.ttl_s = 604800
negotiation.round_timeout_s = 604800
`;

const [given, name] = process.argv.slice(2);
if (!given || !name) fail("Usage: node scripts/record-release.mjs BUILT_CHECKOUT NAME");
const checkout = fs.realpathSync(given);
const target = path.join(ROOT, "e2e", "released", name);
if (fs.existsSync(target)) fail(`${target} exists, and a release does not change.`);
if (!fs.existsSync(path.join(checkout, ".next", "BUILD_ID"))) fail(`Build ${checkout} first.`);

/** @type {typeof import("./lib/launch-server.mjs")} */
const { launchServer } = await import(
  pathToFileURL(path.join(checkout, "scripts", "lib", "launch-server.mjs")).href
);
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mycelium-release-")));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));

say("Reading the interface");
const promised = await recordInterface();
say("Filling a Hall");
const { folder, backup, contents } = await recordData();

say("Compressing");
const files = {
  "interface.json.gz": zlib.gzipSync(JSON.stringify(promised)),
  "contents.json.gz": zlib.gzipSync(JSON.stringify(contents)),
  "backup.tar.gz": backup,
  // The window spans the database's templates, which nearly repeat it.
  "data-folder.tar.br": zlib.brotliCompressSync(folder, {
    params: { [zlib.constants.BROTLI_PARAM_LGWIN]: zlib.constants.BROTLI_MAX_WINDOW_BITS },
  }),
};
fs.mkdirSync(target, { recursive: true });
for (const [file, bytes] of Object.entries(files)) fs.writeFileSync(path.join(target, file), bytes);
say(`Wrote ${path.relative(ROOT, target)}`);

/**
 * The release's server and command line, in a new home.
 * @param {string} config
 * @param {Record<string, string>} [env]
 */
async function startHall(config, env) {
  const home = fs.mkdtempSync(path.join(scratch, "home-"));
  const dataDir = path.join(home, ".mycelium");
  fs.mkdirSync(dataDir);
  fs.writeFileSync(path.join(dataDir, "config.toml"), config);
  const server = await launchServer({ ...env, HOME: home, MYCELIUM_DATA_DIR: dataDir });
  return { ...server, home, dataDir, run: commandLineOf(checkout, home) };
}

async function recordInterface() {
  const hall = await startHall("");
  const routes = routesOf(await (await fetch(`${hall.url}/api/openapi.json`)).json());
  const tools = await readTools({ ...hall, checkout });
  await hall.stop();
  return {
    commit: execFileSync("git", ["rev-parse", "HEAD"], { cwd: checkout, encoding: "utf8" }).trim(),
    routes,
    tools,
    commands: await readCommands(hall.run, await findCommands(hall.run)),
    settings: await probeSettings(hall, checkout),
  };
}

async function recordData() {
  const shiftMs = STARTED_AT - Date.now();
  const clock = clockAt(STARTED_AT);
  const hall = await startHall(CONFIG, { ...clock, MYCELIUM_AUTH: "token" });
  const { home, dataDir } = hall;
  const ownerToken = fs.readFileSync(path.join(dataDir, "hall", "owner-token"), "utf8").trim();
  /** @param {string[]} args */
  const mycelium = async (...args) => {
    const result = await hall.run(args, clock);
    if (result instanceof Error) throw result;
  };

  const found = await fillHall({ ...hall, ownerToken, mycelium, startedAt: STARTED_AT });
  await mycelium("backup", "backup.tar.gz");
  if ((await hall.stop()) !== 0) fail(`The server did not stop cleanly:\n${hall.output()}`);

  blankSpentWal(path.join(dataDir, "hall", "db"));
  const archive = path.join(home, "folder.tar");
  await tar.create({ file: archive, cwd: dataDir, portable: true }, fs.readdirSync(dataDir));
  const folder = fs.readFileSync(archive);
  const backup = fs.readFileSync(path.join(home, "backup.tar.gz"));
  const endedAt = Date.now() + shiftMs;
  const contents = { endedAt, config: CONFIG, files: hashRooms(dataDir), ...found };

  for (const bytes of [folder, zlib.gunzipSync(backup), JSON.stringify(contents)]) {
    // A short host name occurs in binary data by chance, so it is sought as a JSON string.
    const trace = [scratch, checkout, ROOT, `${os.homedir()}/`, `"${os.hostname()}"`].find((text) =>
      bytes.includes(text),
    );
    if (trace) fail(`The recording names ${trace}, which belongs to this machine.`);
  }
  return { folder, backup, contents };
}

/**
 * After a clean shutdown PostgreSQL reads nothing of its write-ahead log but the last checkpoint and
 * the header of that segment. The rest would be over half of the compressed folder.
 * @param {string} database
 */
function blankSpentWal(database) {
  const [PAGE, SEGMENT, SHUT_DOWN] = [8192, 16 * 1024 * 1024, 1];
  // The offsets are those of `state` and `checkPoint` in PostgreSQL's ControlFileData.
  const control = fs.readFileSync(path.join(database, "global", "pg_control"));
  if (control.readInt32LE(16) !== SHUT_DOWN) fail("The database was not shut down cleanly.");
  const checkpoint = Number(control.readBigUInt64LE(32));

  const segment = Math.floor(checkpoint / SEGMENT).toString(16);
  const file = path.join(database, "pg_wal", `00000001${segment.toUpperCase().padStart(16, "0")}`);
  const pageStart = (checkpoint % SEGMENT) - (checkpoint % PAGE);
  fs.writeFileSync(file, fs.readFileSync(file).fill(0, PAGE, pageStart));
}

/** @param {string} dataDir */
function hashRooms(dataDir) {
  const rooms = path.join(dataDir, "rooms");
  return Object.fromEntries(
    fs
      .readdirSync(rooms, { recursive: true, encoding: "utf8" })
      .filter((file) => fs.statSync(path.join(rooms, file)).isFile())
      .map((file) => [
        file,
        createHash("sha256")
          .update(fs.readFileSync(path.join(rooms, file)))
          .digest("hex"),
      ]),
  );
}
