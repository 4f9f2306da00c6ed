import { Keypair } from "@stellar/stellar-sdk";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { useSharedHall } from "@/lib/testing/use-hall";
import { isSameCode, newCode } from "./alliances/code";
import {
  addAlliance,
  getAllianceCode,
  listAlliances,
  removeAlliance,
  rotateAllianceCode,
  unlockPrompt,
} from "./alliances/operations";
import { listNodes, registerNode, removeNode } from "./pool/operations";
import { NODE_LIMITS } from "./protocol";
import { isSignedMessage } from "./stellar/network";
import { signManifest } from "./testing/sign-manifest";

const app = useSharedHall();
const refusal = (code: string, more = {}) => ({ body: { code, ...more } });
const ids = async () => (await app.call(listAlliances, {})).alliances.map(({ id }) => id);
let added = 0;

async function newAlliance(fields = {}) {
  const { id, code } = await app.call(addAlliance, { id: `jam-${++added}`, ...fields });
  const caller = { door: "rest" as const, address: `192.0.2.${added}` };
  return {
    id,
    code,
    unlock: (guess = code) => app.call(unlockPrompt, { alliance: id, code: guess }, caller),
    register: (registration = signManifest(id), guess = code) =>
      app.call(registerNode, { ...registration, alliance: id, code: guess }, caller),
    apps: async (query?: string) =>
      (await app.call(listNodes, { alliance: id, query })).nodes.map((node) => node.app),
  };
}

describe("alliances", () => {
  test("a new Hall has two, with codes of their own, which stay away once removed", async () => {
    const [initial] = await Promise.all([ids(), ids()]);
    const codes = await Promise.all(
      initial.map(async (alliance) => (await app.call(getAllianceCode, { alliance })).code),
    );
    expect(initial).toEqual(["istanbul-2026", "organizma"]);
    expect(new Set(codes).size).toBe(2);
    expect(JSON.stringify(await app.call(listAlliances, {}))).not.toContain(codes[0]);

    for (const alliance of initial) await app.call(removeAlliance, { alliance });

    expect(await ids()).toEqual([]);
    await expect(
      app.call(unlockPrompt, { alliance: "organizma", code: codes[1] }),
    ).rejects.toMatchObject(refusal("alliance_not_found"));
  });

  test("an id is free again after a removal, and inherits neither code nor pool", async () => {
    const first = await newAlliance();
    await first.register();
    await expect(app.call(addAlliance, { id: first.id })).rejects.toMatchObject(
      refusal("alliance_exists"),
    );

    await app.call(removeAlliance, { alliance: first.id });
    await app.call(addAlliance, { id: first.id });

    expect(await first.apps()).toEqual([]);
    await expect(first.unlock()).rejects.toMatchObject(refusal("wrong_code"));
  });

  test("only its own current code unlocks an alliance's prompt", async () => {
    const [jam, other] = [
      await newAlliance({ blurb: "Two days of payments" }),
      await newAlliance(),
    ];

    expect(await jam.unlock()).toMatchObject({
      unlocked: true,
      alliance: jam.id,
      prompt: expect.stringContaining("Two days of payments"),
    });
    await expect(jam.unlock(other.code)).rejects.toMatchObject(refusal("wrong_code"));

    const { code } = await app.call(rotateAllianceCode, { alliance: jam.id });
    await expect(jam.unlock()).rejects.toMatchObject(refusal("wrong_code"));
    expect((await jam.unlock(code)).prompt).toContain(code);
  });

  test("a code may be typed in any case and spacing, but no character may differ", () => {
    const code = newCode();
    expect(isSameCode(` ${code.toLowerCase().replaceAll("-", " ")}`, code)).toBe(true);
    expect(isSameCode(code.replaceAll("-", "–"), code)).toBe(true);
    fc.assert(
      fc.property(fc.nat(code.length - 1), fc.constantFrom(..."01ILOU"), (at, character) => {
        expect(isSameCode(code.slice(0, at) + character + code.slice(at + 1), code)).toBe(false);
      }),
      { seed: 1 },
    );
  });

  test("wrong guesses at unlocking and at registering share one limit", async () => {
    const [jam, elsewhere] = [await newAlliance(), await newAlliance()];
    const registration = signManifest(jam.id);

    const guesses = await Promise.allSettled(
      Array.from({ length: 14 }, (_, n) =>
        n % 2 ? jam.unlock(`guess-${n}`) : jam.register(registration, `guess-${n}`),
      ),
    );

    const codes = guesses.map((guess) => guess.status === "rejected" && guess.reason.body.code);
    expect(codes.filter((code) => code === "wrong_code")).toHaveLength(10);
    expect(codes.filter((code) => code === "too_many_tries")).toHaveLength(4);
    await expect(jam.unlock()).rejects.toMatchObject({ status: 429 });
    expect((await elsewhere.unlock()).unlocked).toBe(true);
  });

  test("a builder who has unlocked is not locked out by others' guesses at the same address", async () => {
    const jam = await newAlliance();
    await jam.unlock();
    for (let n = 0; n < 10; n++) await jam.unlock(`guess-${n}`).catch(() => undefined);

    await expect(jam.unlock("guess")).rejects.toMatchObject({ status: 429 });
    expect((await jam.unlock()).unlocked).toBe(true);
  });

  test("none can end in the past; one that has ended is listed, and takes no one", async () => {
    await expect(newAlliance({ ends_at: "2020-01-01T00:00:00+03:00" })).rejects.toThrow("future");
    const jam = await newAlliance({ ends_at: "2999-01-01T00:00:00+03:00" });
    await app.hall.db.prisma.alliance.update({
      where: { id: jam.id },
      data: { endsAt: new Date(0) },
    });

    expect((await app.call(listAlliances, {})).alliances.at(-1)).toMatchObject({ live: false });
    await expect(jam.unlock()).rejects.toMatchObject(refusal("alliance_ended"));
    await expect(jam.register()).rejects.toMatchObject(refusal("alliance_ended"));
  });

  test.each(["javascript:alert(1)", "data:text/html,hi", "//a.example", "https://a:b@c.example"])(
    "%s is not a link that an alliance can have",
    async (href) => {
      await expect(newAlliance({ href })).rejects.toMatchObject(
        refusal("invalid", { fields: ["href"] }),
      );
    },
  );
});

describe("the pool", () => {
  test("shows a signed manifest's capabilities, and finds them by any of their words", async () => {
    const jam = await newAlliance();
    const capabilities = [{ name: "quote_swap", description: "Price a trade in İstanbul" }];
    const node = await jam.register(signManifest(jam.id, { capabilities }));
    const faucet = { app: "Faucet", origin: "http://localhost:3000", tools: ["drip"] };
    await jam.register(signManifest(jam.id, { ...faucet, purpose: undefined }));

    expect(node.capabilities).toContainEqual(capabilities[0]);
    expect(await jam.apps()).toEqual(["Faucet", "Swap desk"]);
    expect(await jam.apps("QUOTE_SWAP")).toEqual(["Swap desk"]);
    expect(await jam.apps("istanbul pric")).toEqual(["Swap desk"]);
    expect(await jam.apps("drip swap")).toEqual([]);
    expect(await jam.apps("d%p")).toEqual(["Faucet", "Swap desk"]);
    expect(await jam.apps("capabilities")).toEqual([]);
    expect(await app.call(listNodes, { alliance: jam.id, limit: 1, offset: 1 })).toMatchObject({
      nodes: [{ app: "Swap desk" }],
      total: 2,
    });
  });

  test("takes a manifest as it was signed: spaces, unknown fields and any order of keys", async () => {
    const jam = await newAlliance();
    const signed = signManifest(jam.id, { app: " Désk ", build: { z: 1e21, a: [null, "é"] } });
    const manifest = Object.fromEntries(Object.entries(signed.manifest).reverse());

    expect((await jam.register({ ...signed, manifest } as typeof signed)).app).toBe("Désk");
  });

  test.each([
    { app: "Other" },
    { app: "Swap desk " },
    { origin: "https://other.example" },
    { tools: ["quote_swap", "drain"] },
    { unknown: true },
  ])("refuses a manifest altered by %j", async (change) => {
    const jam = await newAlliance();
    const signed = signManifest(jam.id);

    await expect(
      jam.register({ ...signed, manifest: { ...signed.manifest, ...change } }),
    ).rejects.toMatchObject(refusal("bad_signature"));
    expect(await jam.apps()).toEqual([]);
  });

  test("refuses a manifest that was signed for another alliance", async () => {
    const [jam, other] = [await newAlliance(), await newAlliance()];

    await expect(jam.register(signManifest(other.id))).rejects.toMatchObject(
      refusal("wrong_alliance"),
    );
  });

  test("lets only the first key update an origin, until the owner removes the node", async () => {
    const jam = await newAlliance();
    const key = Keypair.random();
    const { id } = await jam.register(signManifest(jam.id, {}, key));
    const rival = signManifest(jam.id, { app: "Rival", origin: "https://SWAP.example:443/" });

    await expect(jam.register(rival)).rejects.toMatchObject(refusal("origin_taken"));
    await expect(jam.register({ ...rival, public_key: key.publicKey() })).rejects.toMatchObject(
      refusal("bad_signature"),
    );
    expect(await jam.register(signManifest(jam.id, { app: "Desk 2" }, key))).toMatchObject({ id });
    expect(await jam.apps()).toEqual(["Desk 2"]);

    await app.call(removeNode, { alliance: jam.id, node: id });
    await jam.register(rival);
    expect(await jam.apps()).toEqual(["Rival"]);
  });

  test.each([
    ["manifest.origin", { origin: "javascript:alert(1)" }],
    ["manifest.origin", { origin: "http://swap.example" }],
    ["manifest.origin", { origin: "https://swap.example/path" }],
    ["manifest.origin", { origin: "https://bank.example@swap.example" }],
    ["manifest.protocol", { protocol: "mikoriza/2" }],
    ["manifest.app", { app: "Two\nlines" }],
    ["manifest.tools[0]", { tools: ["<b>"] }],
    ["manifest.tools", { tools: Array.from({ length: 65 }, (_, n) => `tool_${n}`) }],
    ["manifest.capabilities", { capabilities: [{ name: "absent", description: "" }] }],
    ["manifest", { padding: "x".repeat(NODE_LIMITS.manifestBytes) }],
  ])("names %s when it is at fault (%#)", async (field, fields) => {
    const input = { ...signManifest("any", fields), code: "any" };

    await expect(app.call(registerNode, input)).rejects.toMatchObject({
      body: { fields: [field] },
    });
  });

  test("refuses a new node when it is full, and still takes an update", async () => {
    const jam = await newAlliance();
    const signed = signManifest(jam.id);
    const { id } = await jam.register(signed);
    const { poolNode } = app.hall.db.prisma;
    const row = await poolNode.findUniqueOrThrow({ where: { id }, omit: { id: true } });
    const copies = Array.from({ length: NODE_LIMITS.nodesPerAlliance - 1 }, (_, n) => ({
      ...row,
      origin: `https://${n}.example`,
    }));
    await poolNode.createMany({ data: copies });

    await expect(
      jam.register(signManifest(jam.id, { origin: "https://late.example" })),
    ).rejects.toMatchObject(refusal("pool_full"));
    expect((await jam.register(signed)).id).toBe(id);
  });
});

describe("SEP-53's published vectors", () => {
  const ACCOUNT = "GBXFXNDLV4LSWA4VB7YIL5GBD7BVNR22SGBTDKMO2SBZZHDXSKZYCP7L";

  test.each([
    [
      "ASCII",
      "Hello, World!",
      "fO5dbYhXUhBMhe6kId/cuVq/AfEnHRHEvsP8vXh03M1uLpi5e46yO2Q8rEBzu3feXQewcQE5GArp88u6ePK6BA==",
    ],
    [
      "Japanese",
      "こんにちは、世界！",
      "CDU265Xs8y3OWbB/56H9jPgUss5G9A0qFuTqH2zs2YDgTm+++dIfmAEceFqB7bhfN3am59lCtDXrCtwH2k1GBA==",
    ],
    [
      "binary",
      Buffer.from("2zZDP1sa1BVBfLP7TeeMk3sUbaxAkUhBhDiNdrksaFo=", "base64"),
      "VA1+7hefNwv2NKScH6n+Sljj15kLAge+M2wE7fzFOf+L0MMbssA1mwfJZRyyrhBORQRle10X1Dxpx+UOI4EbDQ==",
    ],
  ])("the %s one verifies, for that message and key alone", async (_, message, signature) => {
    expect(await isSignedMessage(message, signature, ACCOUNT)).toBe(true);
    expect(await isSignedMessage("Another", signature, ACCOUNT)).toBe(false);
    expect(await isSignedMessage(message, signature, Keypair.random().publicKey())).toBe(false);
    expect(await isSignedMessage(message, signature, ACCOUNT.replace(/L$/, "M"))).toBe(false);
  });
});
