import { describe, expect, it } from "vitest";
import type { ReplyInput } from "../schemas/reply";
import { Machine } from "../testing/machine";
import { qualityOf, stancesOf } from "./measure-quality";

type Said = number | undefined | Partial<ReplyInput>;

/** Each seat rejects with its first entry and accepts with its second. */
function played(...seats: [Said, Said][]) {
  const machine = Machine.playing(seats.map((_, index) => `seat-${index}`));
  const say = (turn: 0 | 1, action: "accept" | "reject") =>
    seats.forEach(({ [turn]: said }, index) =>
      machine.reply(
        `seat-${index}`,
        action,
        typeof said === "number" ? { confidence: said } : said,
      ),
    );
  say(0, "reject");
  machine.table(1);
  say(1, "accept");
  return machine.session;
}

const deferring = { confidence: 0.3, deferred_to: "seat-0" };

describe("the metrics", () => {
  it("call a team that grew surer together genuine", () => {
    expect(qualityOf(played([0.8, 0.9], [0.6, 0.85], [0.7, 0.8]))).toEqual({
      metrics: { mpc: 0.85, gar: 1, scr: 0, provenance_weight: 1, participants: 3 },
      contested: false,
      verdict: "genuine",
    });
  });

  it("call one seat dragging two others contested", () => {
    const session = played([undefined, 0.9], [undefined, deferring], [undefined, deferring]);
    expect(qualityOf(session)).toEqual({
      metrics: { mpc: 0.5, gar: 1, scr: 0.6667, provenance_weight: 0.3333, participants: 3 },
      contested: true,
      verdict: "contested",
    });
  });

  it("see that a team agreed without believing in it", () => {
    expect(qualityOf(played([0.6, 0.3], [0.5, 0.4]))).toEqual({
      metrics: { mpc: 0.35, gar: 1, scr: 0, provenance_weight: 1, participants: 2 },
      contested: false,
      verdict: "low_confidence",
    });
  });

  it("count only those who did not move when mpc is exactly a half", () => {
    const { metrics } = qualityOf(played([0.1, 0.1], [0.6, 0.7], [0.8, 0.7]));
    expect(metrics).toMatchObject({ mpc: 0.5, gar: 0.3333 });
  });

  it("allow one seat to report nothing, and still count its deferral", () => {
    const session = played([0.9, 0.9], [0.8, 0.8], [undefined, { deferred_to: "seat-0" }]);
    expect(qualityOf(session)).toMatchObject({
      metrics: { scr: 0.3333, provenance_weight: 0.6667, participants: 2 },
      verdict: "thin",
    });
  });

  it("are absent with one reporter, or with two seats that reported nothing", () => {
    const quiet: [Said, Said] = [undefined, undefined];
    expect(qualityOf(played([0.9, 0.9], quiet)).verdict).toBe("not_measured");
    expect(qualityOf(played([0.9, 0.9], [0, 0], quiet, quiet)).metrics).toBeUndefined();
  });

  it("are live in mid-session, and gone once the owner decides", () => {
    const machine = Machine.playing(["planner", "reviewer"]);
    machine
      .reply("planner", "accept", { confidence: 1 })
      .reply("reviewer", "reject", { confidence: 0 });
    expect(qualityOf(machine.session).metrics?.mpc).toBe(0.5);
    expect(qualityOf(machine.send({ type: "decide", offer: {} }).session).metrics).toBeUndefined();
  });
});

describe("a seat's cause", () => {
  const evidence = { supporting_evidence: ["Staging p99 data"], against_evidence: ["lock-in"] };
  const two = ["staging  P99 data", "LOCK-IN"];

  it.each<[string, Partial<ReplyInput>, string | undefined]>([
    ["a move of exactly 0.05", { confidence: 0.75, addresses: ["x"] }, undefined],
    ["a move that cites nothing", { confidence: 0.9 }, "grounded_argument"],
    ["an empty list of addresses", { confidence: 0.9, addresses: [] }, "grounded_argument"],
    [
      "two of five matching",
      { confidence: 0.9, addresses: [...two, ..."abc"] },
      "grounded_argument",
    ],
    [
      "two of six matching",
      { confidence: 0.9, addresses: [...two, ..."abcd"] },
      "social_compliance",
    ],
    ["citing itself", { confidence: 0.9, addresses: ["x"], evidence: ["x"] }, "social_compliance"],
    ["a stated cause", { deferred_to: "seat-0", revision_cause: "new_evidence" }, "new_evidence"],
  ])("follows from %s", (_, reply, cause) => {
    expect(stancesOf(played([evidence, undefined], [0.7, reply])).get("seat-1")?.cause).toBe(cause);
  });

  it("stays when a later reply has none", () => {
    const session = played([0.9, 0.9], [{ revision_cause: "social_compliance" }, 0.5]);
    expect(stancesOf(session).get("seat-1")?.cause).toBe("social_compliance");
  });
});
