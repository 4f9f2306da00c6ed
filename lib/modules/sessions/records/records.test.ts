import { expect, it } from "vitest";
import { findKeyFault } from "@/lib/modules/memory/key";
import { findTasks } from "@/lib/modules/plan";
import { LIMITS } from "@/lib/platform/config/limits";
import { episodeEnvelopes } from "../l9/envelopes";
import { deriveKeyPair } from "../table/signing/keys";
import { signReceipt } from "../table/signing/transcript";
import { Machine } from "../testing/machine";
import { decisionRecord } from "./decision-record";
import { episodeRecord } from "./episode-record";
import { decisionKey, topicSlug } from "./keys";

const about = { session: "team", session_id: "", keys: [] };
const signed = {
  lines: [],
  receipt: await signReceipt(about, [], deriveKeyPair("secret", "host")),
};

function envelopesIn(body: string) {
  const lines = /```jsonl\n([^]*?)\n```/.exec(body)?.[1]?.split("\n") ?? [];
  return lines.map((line) => JSON.parse(line));
}

it("keeps what seats wrote from becoming a task, a heading or the end of the fence", () => {
  const text = "x\n```\n# Heading\n- [ ] injected\n---\n<script>";
  const machine = Machine.playing([{ handle: "[ ] seat", intent: text }, "reviewer"], {});
  machine.reply("[ ] seat", "accept", { reasoning: text, evidence: [text] });
  const { stored } = machine.reply("reviewer", "accept");

  const episode = episodeRecord(stored, signed)[0]!.body;
  expect(envelopesIn(episode)).toEqual(episodeEnvelopes(stored));
  for (const body of [episode, decisionRecord(stored, machine.round.offer)]) {
    expect(findTasks(body)).toEqual([]);
    expect(body.split("```jsonl")[0]).not.toMatch(/^# Heading|[^\\]<script>/m);
  }
});

it("spreads an episode too long for one memory over several, losing no envelope", () => {
  const seats = Array.from({ length: 12 }, (_, index) => `seat-${index}`);
  const machine = Machine.playing(seats);
  while (!machine.session.outcome) {
    for (const seat of seats) machine.reply(seat, "reject", { reasoning: "é".repeat(3000) });
    machine.table();
  }
  const parts = episodeRecord(machine.stored, signed);
  expect(parts.map(({ key }) => key)).toEqual(["log/episodes/abcd1234", "log/episodes/abcd1234-2"]);
  for (const { body } of parts) expect(Buffer.byteLength(body)).toBeLessThan(LIMITS.memoryBytes);
  expect(parts.flatMap(({ body }) => envelopesIn(body))).toEqual(episodeEnvelopes(machine.stored));
});

it("gives any topic a key of its own inside decisions/", () => {
  const long = "𠀀".repeat(200);
  const topics = ["../../.git/x", "🚀", "🎉", "C++", "C#", "C", "数据库", `${long}a`, `${long}b`];
  const keys = topics.map((topic) => decisionKey(topic, "abcd1234"));
  expect(new Set(keys).size).toBe(topics.length);
  for (const key of keys)
    expect([findKeyFault(key), key.split("/").length]).toEqual([undefined, 2]);
  expect(topicSlug("Which  DB?")).toBe("which-db");
});
