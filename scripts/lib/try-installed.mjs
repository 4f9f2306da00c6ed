import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "./run.mjs";

/** @typedef {(words: string, ...texts: string[]) => string} Mycelium */

const MODEL_PATIENCE_MS = 180_000;

/**
 * Does with an installed `mycelium` what a new user would, and throws at the first failure.
 * @param {string} command
 * @param {string} dataDir
 * @param {Record<string, string | undefined>} outerEnv
 */
export async function tryInstalled(command, dataDir, outerEnv) {
  mkdirSync(dataDir);
  /** @type {NodeJS.ProcessEnv} */
  const env = {
    MYCELIUM_MODEL_DIR: path.join(ROOT, "node_modules", ".cache", "models"),
    ...outerEnv,
    MYCELIUM_DATA_DIR: dataDir,
    MYCELIUM_ROOM: "shop",
    NODE_ENV: "production",
  };
  /** @type {Mycelium} */
  const mycelium = (words, ...texts) =>
    execFileSync(command, [...words.split(" "), ...texts], {
      cwd: dataDir,
      env,
      encoding: "utf8",
      stdio: "pipe",
    });

  const { url } = JSON.parse(mycelium("up --port 0 --json"));
  try {
    mycelium("room create shop");
    await servesPages(url);
    await searchesByMeaning(mycelium, url);
    negotiates(mycelium);
    mycelium("backup hall.tar.gz");
  } finally {
    mycelium("down");
  }
  assert.match(mycelium("restore hall.tar.gz --force"), /1 room/);
  const log = readFileSync(path.join(dataDir, "hall", "server.log"), "utf8");
  assert.doesNotMatch(log, /"level":"(warn|error)"/);
}

/** @param {string} url */
async function servesPages(url) {
  for (const page of ["/", "/reference", "/rooms/shop", "/rooms/shop/graph"]) {
    const response = await fetch(url + page);
    assert.equal(response.status, 200, page);
    const assets = new Set((await response.text()).match(/\/_next\/static\/[^"\\]+/g));
    assert.ok(assets.size > 0, `${page} names no script.`);
    for (const asset of [...assets, "/icon.svg"]) {
      const { status, body } = await fetch(url + asset);
      await body?.cancel();
      assert.equal(status, 200, asset);
    }
  }
  assert.equal((await fetch(`${url}/no-such-page`)).status, 404);
}

/**
 * @param {Mycelium} mycelium
 * @param {string} url
 */
async function searchesByMeaning(mycelium, url) {
  mycelium("memory set context/a", "The puppy barks at the postman every morning.");
  mycelium("memory set context/b", "Invoices fall due thirty days after delivery.");

  const deadline = Date.now() + MODEL_PATIENCE_MS;
  while ((await (await fetch(`${url}/api/health`)).json()).embeddings !== "ready") {
    assert.ok(Date.now() < deadline, "The embedding model did not load.");
    await sleep(500);
  }
  // The query shares no word with either note.
  assert.equal(/context\/[ab]/.exec(mycelium("memory search", "noisy dog"))?.[0], "context/a");
}

/** @param {Mycelium} mycelium */
function negotiates(mycelium) {
  mycelium(
    "session create --issue db=postgres,sqlite --issue deploy=daily,weekly --expect api,ops",
  );
  mycelium("session join -H api --rank db=postgres,sqlite -m", "We need vector search");
  mycelium("session join -H ops --rank deploy=weekly,daily -m", "Fewer releases, please");
  for (const agent of ["api", "ops"]) {
    mycelium(`session await -H ${agent} --text`);
    mycelium(`negotiate respond accept -H ${agent} --confidence 0.9`);
  }
  assert.match(mycelium("plan tasks"), /postgres[^]*weekly/);
}
