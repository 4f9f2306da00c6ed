// Uses a released Hall as a team would, and notes what it then answers to every kind of read.
import { appendFileSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readLog } from "./outside.mjs";

/**
 * @typedef {Record<string, string>} Headers
 * @typedef {object} Hall
 * @property {string} url
 * @property {string} dataDir
 * @property {string} ownerToken
 * @property {number} startedAt By its own clock.
 * @property {(...args: string[]) => Promise<void>} mycelium
 */

const SHOP = "/api/rooms/shop";
const PARTY = "/api/rooms/party";
const NOTES = {
  "decisions/db": "We keep orders in PostgreSQL, because it has transactions and vector search.",
  "failed/cache": "Caching prices in Redis showed shoppers stale totals, so we took it out.",
  "procedures/deploy": "Tag the commit, wait for the build, then roll out to one region at a time.",
  "context/café ☕": "Die Kaffeemaschine im dritten Stock ist kaputt. 咖啡机坏了。",
};
/** Each has a clear winner, since the model's arithmetic differs a little between processors. */
const SEARCHES = [
  { mode: "semantic", query: "which database stores purchases" },
  { mode: "semantic", query: "outdated cost displayed from memory store" },
  { mode: "semantic", query: "money back" },
  { mode: "keyword", query: "SQLite transactions prices" },
];

/** These follow the clock or the reads themselves, apart from `asked`, which is wording. */
const CHANGING_FIELDS = /^(now_ms|last_seen_ms|query_count|last_used_at|asked)$/;
/** These leave the log after a short time. */
const PASSING_ITEMS = ["presence_changed", "index_progress", "room.table"];

/** @param {Hall} hall */
export async function fillHall(hall) {
  await hall.mycelium("demo", "--pace", "0");
  await call(hall, "POST", "/api/rooms", { name: "shop", description: "The web shop" });
  await hall.mycelium("room", "use", "shop");
  await call(hall, "POST", "/api/alliances", { id: "makers", name: "Makers" });
  await writeNotes(hall);
  await planAndTell(hall);
  const secrets = {
    owner: hall.ownerToken,
    ...(await grantAccess(hall)),
    ...(await seatTable(hall)),
    seatKey: await negotiateToMidRound(hall),
  };

  while ((await call(hall, "GET", "/api/health")).body.index_pending > 0) await sleep(200);
  const searches = await searchNotes(hall);
  const reads = await readEverything(hall, secrets);
  return { secrets, searches, reads, log: await readLastingLog(hall) };
}

/**
 * As the owner, unless the headers say otherwise.
 * @param {Hall} hall
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 * @param {Headers} [headers]
 */
async function call(hall, method, route, body, headers) {
  const response = await fetch(hall.url + route, {
    method,
    headers: {
      "content-type": "application/json",
      ...(!headers?.cookie && { authorization: `Bearer ${hall.ownerToken}` }),
      ...headers,
    },
    body: body && JSON.stringify(body),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${route} was refused: ${text}`);
  const cookie = response.headers.get("set-cookie")?.split(";")[0] ?? "";
  return { body: text && JSON.parse(text), cookie };
}

/** @param {Hall} hall */
async function writeNotes(hall) {
  const items = [
    ...Object.entries(NOTES).map(([key, value]) => ({ key, value, tags: ["shop"] })),
    { key: "status/build", value: { green: true, failing: [] } },
  ].map((item) => ({ ...item, created_by: "planner" }));
  await call(hall, "POST", `${SHOP}/memory`, { items });

  const room = path.join(hall.dataDir, "rooms", "shop");
  const [written, edited] = [`${room}/context/refunds.md`, `${room}/decisions/db.md`];
  writeFileSync(written, "# Refunds\r\n\r\nA customer who returns goods is repaid in a week.\r\n");
  // Only the database counts an edit by hand as a version.
  appendFileSync(edited, "\nWe looked at SQLite too.\n");
  writeFileSync(`${room}/logo.bin`, Buffer.from([0, 255, 13, 10]));
  for (const file of [written, edited]) utimesSync(file, 0, new Date(hall.startedAt));
  await call(hall, "POST", `${SHOP}/reindex`, {});
}

/**
 * Leaves `reviewer` told of everything, and `builder` of all but one message and one task.
 * @param {Hall} hall
 */
async function planAndTell(hall) {
  /** @param {string} text */
  const add = async (text) =>
    (await call(hall, "POST", `${SHOP}/plan/tasks`, { text, handle: "planner" })).body.id;
  /** @type {(to: string, content: string, headers?: Headers) => Promise<unknown>} */
  const send = (to, content, headers) => {
    const message = { sender_handle: "planner", recipient_handle: to, content };
    return call(hall, "POST", `${SHOP}/messages`, message, headers);
  };
  const tellBoth = async () => {
    for (const agent of ["builder", "reviewer"]) {
      await call(hall, "GET", SHOP, undefined, { "x-agent-id": agent, "x-mycelium-notices": "1" });
    }
  };

  await tellBoth();
  await call(hall, "PUT", `${SHOP}/plan/title`, { text: "Open the shop", handle: "planner" });
  const [finished, claimed] = [await add("Choose the database"), await add("Write the migration")];
  await call(hall, "POST", `${SHOP}/plan/tasks/${finished}/toggle`, { handle: "planner" });
  await call(hall, "POST", `${SHOP}/plan/tasks/${claimed}/claim`, { handle: "builder" });
  await add("Told task for @builder and @reviewer");
  await send("builder", "Told message", { "idempotency-key": "first" });
  await send("reviewer", "Told message");
  await tellBoth();
  await add("Untold task for @builder");
  await send("builder", "Untold message");

  await call(hall, "POST", "/api/missions", { agent_id: "planner", task: "Plan the opening" });
  await call(hall, "POST", `${SHOP}/messages`, {
    sender_handle: "planner",
    message_type: "event",
    content: "The payment provider may be late",
    metadata: { kind: "concern", provenance: [{ type: "pr", ref: "shop/web#48" }] },
  });
}

/** @param {Hall} hall */
async function grantAccess(hall) {
  const kept = await call(hall, "POST", "/api/tokens", { handle: "builder", rooms: ["shop"] });
  const revoked = await call(hall, "POST", "/api/tokens", { handle: "contractor" });
  await call(hall, "DELETE", `/api/tokens/${revoked.body.id}`);
  const { cookie } = await call(hall, "POST", "/api/login", { token: kept.body.token });
  return { member: kept.body.token, revoked: revoked.body.token, loginCookie: cookie };
}

/**
 * A Table that is still open to join, with an agent's signed line and a guest's private brief.
 * @param {Hall} hall
 */
async function seatTable(hall) {
  await call(hall, "POST", "/api/rooms", { name: "party" });
  const needs = [{ title: "Order the food" }, { title: "Find a place" }];
  await call(hall, "POST", `${PARTY}/sessions/spawn`, { topic: "The opening party", needs });
  await call(hall, "POST", `${PARTY}/sessions`, { agent_handle: "host" });
  const line = { handle: "host", intent: "ask", text: "Who has the food?" };
  await call(hall, "POST", `${PARTY}/table/say`, line);

  const { code } = (await call(hall, "POST", `${PARTY}/table/invites`, {})).body;
  const { cookie } = await call(hall, "POST", `/api/invites/${code}`, { name: "visitor" });
  const brief = { like: ["Find a place"], max_minutes: 90, note: "Not before Thursday" };
  await call(hall, "PUT", `${PARTY}/table/brief`, brief, { cookie });
  return { invite: code, guestCookie: cookie };
}

/**
 * Stops in round 2, which `planner` has accepted and `tester` has yet to answer. Resolves to the
 * key of `tester`'s seat.
 * @param {Hall} hall
 */
async function negotiateToMidRound(hall) {
  const issues = { queue: ["postgres", "redis", "kafka"], retries: ["3", "5"] };
  const expect = ["planner", "tester"];
  await call(hall, "POST", `${SHOP}/sessions/spawn`, { topic: "Jobs", issues, expect });
  const position = { queue: "postgres" };
  await call(hall, "POST", `${SHOP}/sessions`, { agent_handle: "planner", position });
  const preferences = { never: { queue: ["kafka"] }, ranking: { retries: ["5", "3"] } };
  const seat = await call(hall, "POST", `${SHOP}/sessions`, {
    agent_handle: "tester",
    preferences,
  });

  for (const [handle, action, round] of [
    ["planner", "accept", 1],
    ["tester", "reject", 1],
    ["planner", "accept", 2],
  ]) {
    await call(hall, "GET", `${SHOP}/negotiation/await?handle=${handle}`);
    const reply = { handle, action, round, confidence: 0.8, reasoning: "One server fewer" };
    await call(hall, "POST", `${SHOP}/negotiation/reply`, reply);
  }
  return /** @type {string} */ (seat.body.seat_key);
}

/** @param {Hall} hall */
async function searchNotes(hall) {
  const searches = [];
  for (const request of SEARCHES) {
    const { body } = await call(hall, "POST", `${SHOP}/memory/search`, request);
    if (body.mode !== request.mode) throw new Error(`The search fell back: ${body.notice}`);
    const ranking = body.results.map((/** @type {any} */ { memory, similarity }) => ({
      key: memory.key,
      similarity,
    }));
    searches.push({ request, ranking });
  }
  return searches;
}

/**
 * Only reads of what is stored. The briefing, ticks and the graph are worded or derived anew.
 * @param {Hall} hall
 * @param {{ seatKey: string, guestCookie: string, invite: string }} secrets
 */
async function readEverything(hall, { seatKey, guestCookie, invite }) {
  const sessions = (await call(hall, "GET", "/api/coordination-sessions")).body;
  const inRoom = ["memory?limit=1000", "plan", "plan/changes", "messages?limit=200", "negotiation"];
  /** @type {{ route: string, headers?: Headers }[]} */
  const requests = [
    { route: `${SHOP}/negotiation/seats/tester/preferences`, headers: { "x-seat-key": seatKey } },
    { route: `${PARTY}/table/me`, headers: { cookie: guestCookie } },
    ...[
      ...["rooms", "tokens", "presences", "alliances", "alliances/makers/code"],
      ...["demo", "shop", "party"].flatMap((room) => inRoom.map((each) => `rooms/${room}/${each}`)),
      ...["rooms/party/table", "rooms/party/table/envelopes", `invites/${invite}`],
      ...sessions.map((/** @type {{ id: string }} */ { id }) => `coordination-sessions/${id}`),
    ].map((route) => ({ route: `/api/${route}` })),
  ];

  const reads = [];
  for (const { route, headers } of requests) {
    const { body } = await call(hall, "GET", route, undefined, headers);
    const lasting = JSON.stringify(body, (key, each) =>
      CHANGING_FIELDS.test(key) ? undefined : each,
    );
    reads.push({ route, headers, answer: JSON.parse(lasting) });
  }
  return reads;
}

/** @param {Hall} hall */
async function readLastingLog(hall) {
  const headers = { authorization: `Bearer ${hall.ownerToken}` };
  const stream = await fetch(`${hall.url}/api/stream`, { headers });
  await stream.body?.cancel();
  const lastId = Number(stream.headers.get("x-stream-position"));
  const items = Object.entries(await readLog(hall.url, hall.ownerToken, lastId));
  return Object.fromEntries(items.filter(([, { type = "" }]) => !PASSING_ITEMS.includes(type)));
}
