import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { Account, Keypair, Networks, Operation, TransactionBuilder } from "@stellar/stellar-sdk";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { applyConfig, getConfig } from "@/lib/host/contract";
import { Team } from "@/lib/modules/sessions/testing/team";
import { useHall } from "@/lib/testing/use-hall";
import {
  anchorDecision,
  getAnchor,
  getStellar,
  lookupAccount,
  verifyAnchor,
} from "./stellar/operations";
import { configureStellar } from "./testing/configure-stellar";
import { HorizonStandIn } from "./testing/horizon-stand-in";

const app = useHall();
const refusal = (code: string, detail = /./) => ({
  body: { code, detail: expect.stringMatching(detail) },
});
const sha256 = (bytes: Buffer | string) => createHash("sha256").update(bytes).digest("hex");
let horizon: HorizonStandIn;

async function configure(changes = {}) {
  await configureStellar(app.folder.dir, horizon, changes);
  await app.call(applyConfig, {});
}

beforeEach(async () => {
  horizon = new HorizonStandIn();
  await horizon.start();
  await configure();
});
afterEach(() => horizon.stop());

/** An episode's file with no session behind it, as in a room copied from another Hall. */
async function newEpisode() {
  const room = await app.newRoom();
  const episode = { room: room.name, session: "0a1b2c3d" };
  const file = path.join(room.dir, "log", "episodes", "0a1b2c3d.md");
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `# An episode of ${room.name}\n`);
  return {
    file,
    anchor: (again = false) => app.call(anchorDecision, { ...episode, again }),
    verify: (more = {}) => app.call(verifyAnchor, { ...episode, ...more }),
    noted: async () => (await app.call(getAnchor, episode)).anchor,
  };
}

/** A transaction of someone else's making, from the Hall's account. */
function outsideTransaction(signer = horizon.key, skip = 0n) {
  const sequence = horizon.accounts.get(horizon.account)!.sequence + skip;
  const transaction = new TransactionBuilder(new Account(horizon.account, String(sequence)), {
    fee: "100",
    networkPassphrase: Networks.TESTNET,
  })
    .addOperation(Operation.bumpSequence({ bumpTo: "0" }))
    .setTimeout(0)
    .build();
  transaction.sign(signer);
  return transaction.toXDR();
}

test("the stand-in refuses a wrong signature, a wrong sequence number and what is not XDR", () => {
  const answerTo = (envelope: string) => JSON.stringify(horizon.apply(envelope));

  expect(answerTo(outsideTransaction(Keypair.random()))).toContain("tx_bad_auth");
  expect(answerTo(outsideTransaction(horizon.key, 1n))).toContain("tx_bad_seq");
  expect(answerTo("AAAA")).toContain("transaction_malformed");
  expect(horizon.transactions.size).toBe(0);
});

describe("settings", () => {
  test("without a key nothing is sent, even to a Horizon that is named", async () => {
    const episode = await newEpisode();
    await configure({ secret_key: undefined });

    for (const call of [episode.anchor, episode.verify, () => app.call(lookupAccount, {})]) {
      await expect(call()).rejects.toMatchObject(refusal("stellar_off", /stellar.secret_key/));
    }
    expect(await app.call(getStellar, {})).toEqual({ enabled: false, network: null });
    expect(await episode.noted()).toBeNull();
    expect(horizon.requests).toEqual([]);
  });

  test("the secret is in no answer or refusal, even when it is mistyped", async () => {
    const secret = horizon.key.secret();
    const said: unknown[] = [await app.call(getConfig, {}), await app.call(lookupAccount, {})];
    const refused = async (call: Promise<unknown>) =>
      said.push(await call.then(expect.unreachable, (error) => error.body));

    await refused(app.call(lookupAccount, { account: secret }));
    await configure({ secret_key: secret.slice(0, -1) + (secret.endsWith("A") ? "B" : "A") });
    await refused(app.call(lookupAccount, {}));
    await refused(configure({ secret_key: secret.slice(0, -1) }));
    const file = path.join(app.folder.dir, "config.toml");
    writeFileSync(file, `[stellar]\nsecret_key = ${secret}\n`);
    await refused(app.call(applyConfig, {}));
    rmSync(file);

    expect(said.slice(2)).toMatchObject([
      { code: "invalid" },
      { code: "stellar_bad_key" },
      { detail: expect.stringContaining("stellar.secret_key") },
      { detail: expect.stringContaining("line 2") },
    ]);
    expect(JSON.stringify([said, app.logged])).not.toContain(secret.slice(5, 25));
  });

  test("the passphrase of another network is named as the cause", async () => {
    await configure({ network_passphrase: Networks.STANDALONE });

    await expect((await newEpisode()).anchor()).rejects.toMatchObject(refusal("stellar_bad_auth"));
  });
});

describe("anchoring", () => {
  test("puts the hash of a decision's episode on the ledger, once", async () => {
    const room = await app.newRoom();
    const team = new Team(app, room.name);
    const { coordination_session_id: id, short_id, session_room } = await team.open();
    const anchor = (session: string) => app.call(anchorDecision, { room: room.name, session });
    await expect(anchor(short_id)).rejects.toMatchObject(refusal("session_live"));
    const { episode_key } = await team.agree({ budget: "high", day: "friday" });

    const placed = await anchor(short_id);

    const digest = sha256(readFileSync(path.join(room.dir, `${episode_key}.md`)));
    expect(horizon.transactions.get(placed.transaction)).toMatchObject({
      memo_type: "hash",
      memo: Buffer.from(digest, "hex").toString("base64"),
    });
    expect(placed).toMatchObject({ state: "anchored", sha256: digest, network: "testnet" });
    for (const name of [id, session_room]) expect(await anchor(name)).toEqual(placed);
    expect(horizon.submitted).toHaveLength(1);
    await expect(
      app.call(anchorDecision, { room: (await app.newRoom()).name, session: session_room }),
    ).rejects.toMatchObject(refusal("session_not_found"));
  });

  test("anchors made at once each get their own sequence number", async () => {
    const episodes = [await newEpisode(), await newEpisode(), await newEpisode()];

    await Promise.all([...episodes, ...episodes].map((episode) => episode.anchor()));

    expect([horizon.submitted.length, horizon.transactions.size]).toEqual([3, 3]);
  });

  test.each([
    ["a 504 after it went in", "late", 1],
    ["a cut connection", "cut", 1],
    ["a 504 before it went in", "lost", 2],
  ] as const)("%s ends in the one transaction", async (_, mishap, sends) => {
    horizon.play(mishap);

    expect((await (await newEpisode()).anchor()).state).toBe("anchored");

    expect(horizon.submitted).toEqual(Array(sends).fill(horizon.submitted[0]));
    expect(horizon.transactions.size).toBe(1);
  });

  test("the transaction is stored before it is sent, and sent again after a restart", async () => {
    const episode = await newEpisode();
    let whenSent;
    horizon.play(async () => {
      whenSent = await episode.noted();
      app.hall.beginClosing();
      return "lost";
    });
    await expect(episode.anchor()).rejects.toMatchObject(refusal("anchor_pending"));

    await app.restart();
    expect((await episode.verify()).reason).toBe("pending");
    const { transaction } = await episode.anchor();

    expect(whenSent).toMatchObject({ state: "pending", transaction });
    expect(horizon.submitted).toEqual([horizon.submitted[0], horizon.submitted[0]]);
  });

  test("one that stays unconfirmed goes before any other", async () => {
    const [first, second] = [await newEpisode(), await newEpisode()];
    horizon.play("lost", "lost", "tx_bad_seq");
    await expect(first.anchor()).rejects.toMatchObject(refusal("anchor_pending"));
    await expect(second.anchor()).rejects.toMatchObject(refusal("anchor_pending"));
    expect(new Set(horizon.submitted).size).toBe(1);

    await second.anchor();

    expect([(await first.verify()).verified, (await second.verify()).verified]).toEqual([
      true,
      true,
    ]);
  });

  test.each([
    ["before it is first sent", []],
    ["after a 504", ["lost"]],
  ] as const)("a sequence number taken %s is reported, and a retry works", async (_, before) => {
    const episode = await newEpisode();
    horizon.play(...before, () => void horizon.apply(outsideTransaction()));

    await expect(episode.anchor()).rejects.toMatchObject(
      refusal("stellar_bad_sequence", /tx_bad_seq/),
    );
    expect(await episode.noted()).toBeNull();
    expect((await episode.anchor()).state).toBe("anchored");
  });

  test("an account that does not exist, or is at its reserve, is said to need funds", async () => {
    const episode = await newEpisode();
    const unfunded = refusal("stellar_unfunded", new RegExp(horizon.account));

    horizon.accounts.clear();
    await expect(episode.anchor()).rejects.toMatchObject(unfunded);
    horizon.fund(horizon.account, "1.0000000");
    await expect(episode.anchor()).rejects.toMatchObject(unfunded);
  });

  test("a reset of the network is named, and the episode can be anchored again", async () => {
    const episode = await newEpisode();
    const { transaction } = await episode.anchor();
    horizon.resetLedger();

    expect(await episode.verify()).toMatchObject({
      reason: "not_on_ledger",
      detail: expect.stringContaining("reset"),
    });
    await expect(episode.anchor()).rejects.toMatchObject(refusal("stellar_reset", /--again/));
    await expect(episode.anchor(true)).rejects.toMatchObject(refusal("stellar_reset", /Fund it/));

    horizon.fund();
    expect((await episode.anchor(true)).replaces).toBe(transaction);
    expect((await episode.verify()).verified).toBe(true);
  });

  test.each([
    ["a malformed transaction", [400], null],
    ["a Horizon that takes none", [405], null],
    ["a rate limit", [429], null],
    ["a malformed transaction after a 504", ["lost", 400], null],
    ["a Horizon that takes no more after a 504", ["lost", 405], "pending"],
  ] as const)("%s is named as the cause, and blocks no later anchor", async (_, scenes, state) => {
    const episode = await newEpisode();
    horizon.play(...scenes);

    const status = new RegExp(`status ${scenes.at(-1)}, declined`);
    await expect(episode.anchor()).rejects.toMatchObject(refusal("horizon_refused", status));
    expect((await episode.noted())?.state ?? null).toBe(state);
    expect((await episode.anchor()).state).toBe("anchored");
  });

  test("an anchor older than Horizon's history stands, with its signed transaction", async () => {
    const episode = await newEpisode();
    const placed = await episode.anchor();
    horizon.oldestLedger = placed.ledger! + 1;

    expect(placed.envelope).toBe(horizon.submitted[0]);
    expect(await episode.anchor()).toEqual(placed);
    expect(await episode.verify()).toMatchObject({
      verified: false,
      reason: "too_old",
      detail: expect.stringMatching(`ledger ${placed.ledger}.* matches the Hall's copy`),
    });
    appendFileSync(episode.file, "\n");
    const { detail } = await episode.verify({ transaction: placed.transaction });
    expect(detail).toContain("does not match");
  });

  test("a Horizon that is down is not taken for a ledger that lacks something", async () => {
    const episode = await newEpisode();
    await episode.anchor();
    horizon.isDown = true;

    for (const call of [episode.anchor, episode.verify, () => app.call(lookupAccount, {})]) {
      await expect(call()).rejects.toMatchObject(refusal("horizon_unavailable"));
    }
  });
});

describe("verifying", () => {
  test("fails while one byte differs, and a new anchor must be asked for", async () => {
    const episode = await newEpisode();
    expect((await episode.verify()).reason).toBe("not_anchored");
    const { sha256: anchored } = await episode.anchor();
    const original = readFileSync(episode.file);

    appendFileSync(episode.file, "\n");
    expect(await episode.verify()).toMatchObject({
      verified: false,
      reason: "file_changed",
      on_ledger: { sha256: anchored },
    });
    expect((await episode.verify({ sha256: sha256(original) })).verified).toBe(true);
    await expect(episode.anchor()).rejects.toMatchObject(refusal("episode_changed"));

    writeFileSync(episode.file, original);
    expect((await episode.verify()).verified).toBe(true);
    rmSync(episode.file);
    expect((await episode.verify()).reason).toBe("file_missing");
  });

  test("covers every part of a long episode", async () => {
    const episode = await newEpisode();
    const second = episode.file.replace(".md", "-2.md");
    writeFileSync(second, "More\n");

    expect((await episode.anchor()).sha256).toBe(sha256(`${readFileSync(episode.file)}More\n`));
    rmSync(second);
    expect((await episode.verify()).reason).toBe("file_changed");
  });

  test("is not swayed by the Hall's row, and needs none", async () => {
    const episode = await newEpisode();
    const { transaction } = await episode.anchor();
    const [{ anchor }, where] = [app.hall.db.prisma, { hash: transaction }];
    const original = readFileSync(episode.file);

    writeFileSync(episode.file, "Rewritten");
    await anchor.update({ where, data: { digest: sha256("Rewritten") } });
    expect((await episode.verify()).reason).toBe("file_changed");

    writeFileSync(episode.file, original);
    await anchor.delete({ where });
    expect((await episode.verify({ transaction })).verified).toBe(true);
  });

  test("takes the sender, the success and the memo from the ledger", async () => {
    const episode = await newEpisode();
    const record = horizon.transactions.get((await episode.anchor()).transaction)!;
    const account = Keypair.random().publicKey();

    record.source_account = account;
    expect((await episode.verify()).reason).toBe("wrong_account");
    expect((await episode.verify({ account })).verified).toBe(true);
    record.memo_type = "return";
    expect((await episode.verify({ account })).reason).toBe("not_an_anchor");
    record.successful = false;
    expect((await episode.verify({ account })).reason).toBe("transaction_failed");
  });
});

test("an account's balances can be read, the Hall's own by default", async () => {
  const account = Keypair.random().publicKey();
  await expect(app.call(lookupAccount, { account })).rejects.toMatchObject({ status: 404 });
  horizon.fund(account, "12.5000000");

  expect((await app.call(lookupAccount, { account })).balances).toEqual([
    { asset: "XLM", balance: "12.5000000" },
  ]);
  expect((await app.call(lookupAccount, {})).account).toBe(horizon.account);
});
