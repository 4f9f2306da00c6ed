import { readFile, rm, stat, writeFile } from "node:fs/promises";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { getHealth, streamHall } from "@/lib/host/contract";
import { listPresences } from "@/lib/modules/presence/contract";
import { createRoom, getRoom, listRooms } from "@/lib/modules/rooms/contract";
import { awaitNegotiation, getInvite } from "@/lib/modules/sessions/contract";
import { needsTokens } from "@/lib/platform/config/auth-mode";
import { settingsSchema } from "@/lib/platform/config/settings";
import { writeOwnerToken } from "@/lib/platform/crypto/make-token";
import { ownerTokenFile } from "@/lib/platform/crypto/token-format";
import { makeDataFolder, POSTGRES_URL } from "@/lib/testing/data-folder";
import { TestHall, useHall } from "@/lib/testing/use-hall";
import { serveA2a } from "@/lib/transports/a2a/serve-a2a";
import { serveMcp } from "@/lib/transports/mcp/serve-mcp";
import { limitTries, MOST_OPEN_CALLS } from "./limits";
import { createToken, getLogin, listTokens, revokeToken, signIn, signOut } from "./operations";
import { Visitor } from "./testing/visitor";

const ENV = { MYCELIUM_AUTH: "token" };

const app = useHall(ENV);
const room = "shop";
const owner = () => Visitor.owner(app);

beforeAll(() => owner().call(createRoom, { name: room }));

async function signedIn(token = "", hall: TestHall = app) {
  const browser = new Visitor(hall);
  await browser.call(signIn, { token });
  return browser;
}

/** Resolves once the Hall holds the poll. */
async function startPoll(visitor: Visitor, handle: string, { hall } = app) {
  const subscribe = vi.spyOn(hall.bus, "subscribe");
  const outcome = visitor.outcome(awaitNegotiation, { room, handle, timeout_s: 3600 });
  await expect
    .poll(() => subscribe.mock.calls.map(([filter]) => filter))
    .toContainEqual({ room, handle });
  subscribe.mockRestore();
  return { outcome };
}

test.each([
  [{}, false],
  [{ host: "::1", public_url: "http://localhost:9000" }, false],
  [{ auth: "none", public_url: "https://hall.example" }, false],
  [{ auth: "token" }, true],
  [{ host: "0.0.0.0" }, true],
  [{ public_url: "https://hall.example" }, true],
  [{ trusted_proxies: "loopback" }, true],
])("with %j, asking for tokens is %s", (server, expected) => {
  expect(needsTokens(settingsSchema.parse({ server }).server)).toBe(expected);
});

test("a token is stored as a hash, and listed with its last use", async () => {
  const alice = await owner().admit("alice", room);
  const listed = async () =>
    (await owner().call(listTokens, {})).find(({ id }) => id === alice.tokenId);

  expect(await listed()).toMatchObject({ handle: "alice", rooms: [room], last_used_at: null });
  await alice.call(listRooms, {});
  expect(await listed()).toMatchObject({ last_used_at: expect.any(String) });
  expect(JSON.stringify(await app.hall.db.prisma.token.findMany())).not.toContain(
    alice.token!.slice(4, 40),
  );
});

test("the handle at a token's end cannot be swapped for another, or cut off", async () => {
  const [secret] = (await owner().admit("alice")).token!.split(".");

  for (const token of [secret, `${secret}.${Buffer.from("bob").toString("base64url")}`]) {
    expect(await new Visitor(app, token).outcome(listRooms)).toBe("401 bad_token");
  }
});

test("a room is reached in either Unicode form of its name", async () => {
  await owner().call(createRoom, { name: "café".normalize("NFD") });
  const alice = await owner().admit("alice", "café");

  expect(await alice.call(listRooms, {})).toHaveLength(1);
  expect(await alice.outcome(getRoom, { room: "café".normalize("NFD") })).toBe("200");
});

test("a stranger learns that the Hall is up, but not its process, and is no sighting", async () => {
  const stranger = new Visitor(app).with({ "x-agent-id": "ghost" });

  expect(await stranger.call(getHealth, {})).not.toHaveProperty("pid");
  expect(await owner().call(getHealth, {})).toMatchObject({ pid: process.pid });
  expect(JSON.stringify(await owner().call(listPresences, {}))).not.toContain("ghost");
});

test("a revocation ends the token's calls, streams, long polls and logins", async () => {
  const [alice, other] = [await owner().admit("alice"), await owner().admit("alice")];
  const browser = await signedIn(alice.token);
  const streams = [await alice.follow(streamHall), await browser.follow(streamHall)];
  const poll = await startPoll(alice, "alice");

  await owner().call(revokeToken, { id: alice.tokenId });

  expect(await alice.outcome(listRooms)).toBe("401 bad_token");
  expect(await browser.outcome(listRooms)).toBe("401 bad_token");
  expect(await poll.outcome).toBe("401 bad_token");
  await Promise.all(streams.map(({ ended }) => ended));
  expect(await other.outcome(listRooms)).toBe("200");
  expect(await owner().outcome(revokeToken, { id: alice.tokenId })).toBe("404 token_not_found");
});

describe("a login", () => {
  test("stands for its token until that browser signs out", async () => {
    const { token } = await owner().admit("alice", room);
    const [browser, second] = [await signedIn(token), await signedIn(token)];
    const copy = new Visitor(app).with({
      cookie: `mycelium_login=${browser.cookies.get("mycelium_login")}`,
    });
    expect(browser.answered.get("set-cookie")).toMatch(/HttpOnly; SameSite=Strict$/);
    expect(await copy.call(getLogin, {})).toMatchObject({ handle: "alice", rooms: [room] });
    const stream = await copy.follow(streamHall);

    await browser.call(signOut, {});

    await stream.ended;
    expect(await copy.outcome(listRooms)).toBe("401 bad_token");
    expect(await second.outcome(listRooms)).toBe("200");
  });

  test("expires, and cannot be traded for a new one", async () => {
    const browser = await signedIn(owner().token);
    const token = browser.cookies.get("mycelium_login");
    expect(await new Visitor(app).outcome(signIn, { token })).toBe("401 bad_token");

    const unused = await signedIn(owner().token);
    await app.hall.db.prisma.login.updateMany({ data: { expiresAt: new Date(0) } });

    expect(await unused.outcome(listRooms)).toBe("401 bad_token");
  });

  test("has a Secure cookie when it came over HTTPS", async () => {
    const browser = new Visitor(app).with({ origin: "https://hall.test" });
    await browser.call(signIn, { token: owner().token! });

    expect(browser.answered.get("set-cookie")).toMatch(/; Secure$/);
  });
});

describe.each([
  ["MCP", serveMcp, "tools/call", (name: string, input: object) => ({ name, arguments: input })],
  [
    "A2A",
    serveA2a,
    "SendMessage",
    (tool: string, input: object) => ({
      message: { messageId: "1", role: "ROLE_USER", parts: [{ data: { tool, input } }] },
    }),
  ],
])("over %s", (_door, serve, method, paramsFor) => {
  const catchUp = (token: string | undefined, input: object) =>
    serve(
      app.hall,
      new Request("http://hall.test/", {
        method: "POST",
        headers: {
          accept: "application/json, text/event-stream",
          "content-type": "application/json",
          ...(token && { authorization: `Bearer ${token}` }),
        },
        body: JSON.stringify({
          jsonrpc: "2.0",
          id: 1,
          method,
          params: paramsFor("catch_up", input),
        }),
      }),
    );

  test("a token names its caller, and holds it to its handle, rooms and rate", async () => {
    const { token } = await owner().admit("alice", room);
    const answer = async (input: object) => (await catchUp(token, input)).text();

    expect((await catchUp(undefined, { room })).status).toBe(401);
    expect(await answer({})).toContain(`# ${room}`);
    expect(await answer({ room, handle: "bob" })).toContain("wrong_handle");
    expect(await answer({ room: "elsewhere" })).toContain("wrong_room");
    limitCalls(1);
    expect(await answer({ room })).toContain("rate_limited");
  });
});

function limitCalls(calls_per_minute: number) {
  const settings = { ...app.hall.settings };
  Object.assign(app.hall.settings, { ...settings, auth: { calls_per_minute } });
  onTestFinished(() => void Object.assign(app.hall.settings, settings));
}

describe("a token's limit", () => {
  test("on calls counts streams and its logins too, and spares other tokens", async () => {
    limitCalls(3);
    const [alice, other] = [await owner().admit("alice"), await owner().admit("alice")];
    const browser = await signedIn(alice.token);

    const outcomes = [];
    for (const visitor of [alice, browser]) {
      outcomes.push(await visitor.outcome(listRooms), await visitor.outcome(streamHall));
    }

    expect(outcomes).toEqual(["200", "200", "200", "429 rate_limited"]);
    expect(Number(browser.answered.get("retry-after"))).toBeGreaterThan(0);
    expect(await other.outcome(listRooms)).toBe("200");
    for (let call = 0; call < 4; call++) expect(await owner().outcome(listRooms)).toBe("200");
  });

  test("on what is open at once counts only what has not ended", async () => {
    const alice = await owner().admit("alice");
    for (let open = 1; open < MOST_OPEN_CALLS; open++) await alice.follow(streamHall);

    expect(await alice.outcome(streamHall)).toBe("200");
    expect(await alice.outcome(listRooms)).toBe("200");
    await alice.follow(streamHall);
    expect(await alice.outcome(streamHall)).toBe("429 too_many_open");
  });
});

describe("wrong guesses", () => {
  const limit = { secret: "code", wrongTries: 3, windowS: 600 };
  const guess = (address: string, found?: string) =>
    limitTries(app.hall, limit, { address }, async () => found).catch((error) => error.body);
  const guessTogether = (count: number, address: string, found?: string) =>
    Promise.all(Array.from({ length: count }, () => guess(address, found)));

  test("are counted exactly when sent together, and shut out that address alone", async () => {
    const answers = await guessTogether(10, "192.0.2.1");

    expect(answers.filter((answer) => answer === undefined)).toHaveLength(3);
    expect(await guess("::ffff:192.0.2.1", "right")).toMatchObject({
      code: "too_many_tries",
      retry_after_s: expect.any(Number),
    });
    expect(await guess("192.0.2.2", "right")).toBe("right");
  });

  test("do not include right ones", async () => {
    expect(await guessTogether(10, "192.0.2.3", "right")).toEqual(Array(10).fill("right"));
  });

  test("are counted for a whole IPv6 network", async () => {
    for (const last of [1, 2, 3]) await guess(`2001:db8:0:1::${last}`);

    expect(await guess("2001:db8:0:1:ffff::9")).toMatchObject({ code: "too_many_tries" });
    expect(await guess("2001:db8:0:2::1")).toBeUndefined();
  });

  test("are forgotten when their window ends", async () => {
    await guessTogether(3, "192.0.2.4");
    await app.hall.db.prisma.wrongTries.updateMany({ data: { expire: new Date(0) } });

    expect(await guess("192.0.2.4", "right")).toBe("right");
  });

  test.each([
    ["a token", signIn, { token: "wrong" }, 10, "401 bad_token"],
    ["an invite", getInvite, { code: "wrong" }, 20, "404 invite_not_found"],
  ])("at %s end in 429, while tokens work on", async (_what, operation, input, tries, refusal) => {
    const from = { "x-mycelium-peer": "192.0.2.9" };
    const guesser = new Visitor(app).with(from);
    for (let tried = 0; tried < tries; tried++) {
      expect(await guesser.outcome(operation, input)).toBe(refusal);
    }

    expect(await guesser.outcome(operation, input)).toBe("429 too_many_tries");
    expect(await owner().with(from).outcome(listRooms)).toBe("200");
  });
});

test.each(["owner", "@Owner", "File System", "human", "cognitive-engine"])(
  "no token can be named %s",
  async (handle) => expect(await owner().outcome(createToken, { handle })).toBe("422 invalid"),
);

describe("the owner's token", () => {
  const file = () => ownerTokenFile(app.folder.dir);

  test("is in a file that only its user can read, and not in the log", async () => {
    expect((await stat(file())).mode & 0o777).toBe(0o600);
    expect(app.logged.join()).toContain(file());
    expect(app.logged.join()).not.toContain(owner().token);
  });

  test("is replaced through that file, and an old copy does not bring it back", async () => {
    const [old, member] = [owner(), await owner().admit("alice")];
    const browser = await signedIn(old.token);
    await rm(file());

    const fresh = new Visitor(app, await writeOwnerToken(app.folder.dir));
    expect(await fresh.outcome(listTokens)).toBe("200");
    await writeFile(file(), old.token!);

    expect(await old.outcome(listTokens)).toBe("401 bad_token");
    expect(await browser.outcome(listTokens)).toBe("401 bad_token");
    expect(await fresh.outcome(listTokens)).toBe("200");
    expect(await member.outcome(listRooms)).toBe("200");
    await writeFile(file(), `\uFEFF${fresh.token}\r\n`);
    expect(owner().token).toBe(fresh.token);
  });
});

test.runIf(POSTGRES_URL)("two servers make one owner's token, and share revocations", async () => {
  const folder = await makeDataFolder();
  const [one, two] = [1, 2].map(() => Object.assign(new TestHall(ENV), { folder })) as [
    TestHall,
    TestHall,
  ];
  await Promise.all([one.open(), two.open()]);
  onTestFinished(async () => {
    await Promise.all([one.hall.close(), two.hall.close()]);
    await folder.remove();
  });
  expect(await one.hall.db.prisma.token.count()).toBe(1);
  const token = (await readFile(ownerTokenFile(folder.dir), "utf8")).trim();
  await new Visitor(two, token).call(createRoom, { name: room });

  const issued = await Visitor.owner(one).admit("alice");
  const alice = new Visitor(two, issued.token);
  const stream = await alice.follow(streamHall);
  const poll = await startPoll(alice, "alice", two);
  // Only the notice from the other server can end them: its own timed look is stopped.
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  await two.hall.access.announceRevocation().finally(() => vi.useRealTimers());

  await Visitor.owner(one).call(revokeToken, { id: issued.tokenId });

  await stream.ended;
  expect(await poll.outcome).toBe("401 bad_token");
  expect(await alice.outcome(listRooms)).toBe("401 bad_token");
});
