import { generateKeyPairSync, verify } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { ChainedLine } from "../schemas/signed";
import { sign } from "./jws";
import { deriveKeyPair, readPublicKey, toKeyObject } from "./keys";
import { chain, readableRow, receiptRow, signedRow, signReceipt } from "./transcript";
import { verifyEpisode } from "./verify-episode";

const host = deriveKeyPair("secret", "host");
const seat = deriveKeyPair("secret", "cook");

const lines: ChainedLine[] = [];
for (const text of ["Who has the `food`?", "I do 🍞\n> Line 3", "Agreed"]) {
  const said = {
    event_id: `event-${lines.length}`,
    type: "coalition.say" as const,
    session: "party",
    sender: "cook",
    payload: { text, intent: "ask" as const },
  };
  lines.push(chain(lines.at(-1), await sign(said, seat.privateKey), 0));
}
const keys = [{ seat: "cook", public_key: seat.publicKey }];
const receipt = await signReceipt({ session: "party", session_id: "1", keys }, lines, host);

const rowsOf = (some: ChainedLine[]) =>
  [...some.map(readableRow), ...some.map(signedRow)].join("\n");
const episode = (rows = rowsOf(lines)) => `# Episode\n${rows}\n${receiptRow(receipt)}\n`;

test("an untouched episode verifies, with either kind of line ending", async () => {
  const verified = { ok: true, session: "party", lines: 3, host_key: host.publicKey };

  expect(await verifyEpisode(episode(), { hostKey: host.publicKey })).toEqual(verified);
  expect(await verifyEpisode(episode().replaceAll("\n", "\r\n"))).toEqual(verified);
});

test("changing any one byte of a line fails", async () => {
  const bytes = Buffer.from(rowsOf(lines));
  const property = fc.asyncProperty(fc.nat(bytes.length - 1), fc.nat(6), async (at, bit) => {
    const changed = Buffer.from(bytes);
    changed[at]! ^= 1 << bit;
    expect((await verifyEpisode(episode(changed.toString()))).ok).toBe(false);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("cutting off the last line, reordering, or losing the receipt fails", async () => {
  expect(await verifyEpisode(episode(rowsOf(lines.slice(0, -1))))).toEqual({
    ok: false,
    problem: "The receipt counts 3 lines, and the episode has 2.",
  });
  expect((await verifyEpisode(episode(rowsOf(lines.toReversed())))).ok).toBe(false);
  expect((await verifyEpisode(rowsOf(lines))).ok).toBe(false);
});

test("a receipt from another host, or for another session, fails", async () => {
  expect(await verifyEpisode(episode(), { hostKey: seat.publicKey })).toMatchObject({ ok: false });
  expect(await verifyEpisode(episode(), { shortId: "abcd1234" })).toMatchObject({ ok: false });
});

test("a signature is a detached JWS over the canonical form, which any library can check", async () => {
  const { signature } = await sign({ b: 1, a: "é" }, seat.privateKey);
  const [header, payload, proof] = signature.split(".");
  const signed = `${header}.${Buffer.from('{"a":"é","b":1}').toString("base64url")}`;

  expect(payload).toBe("");
  expect(
    verify(
      null,
      Buffer.from(signed),
      toKeyObject(seat.publicKey),
      Buffer.from(proof!, "base64url"),
    ),
  ).toBe(true);
});

test("a public key is read from each usual form, and another curve's is refused", () => {
  const key = toKeyObject(seat.publicKey);
  const raw = Buffer.from(seat.publicKey, "base64url");
  const pem = { type: "spki", format: "pem" } as const;
  const forms = [
    raw.toString("hex"),
    raw.toString("base64"),
    `${key.export(pem)}`,
    { x: seat.publicKey },
  ];

  expect(forms.map(readPublicKey)).toEqual(forms.map(() => seat.publicKey));
  expect(() => readPublicKey(`${generateKeyPairSync("x25519").publicKey.export(pem)}`)).toThrow(
    /not an Ed25519/,
  );
});
