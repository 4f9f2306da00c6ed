import { expect, test } from "vitest";
import { detailOf } from "@/lib/modules/sessions";
import { tableView } from "@/lib/modules/sessions/table/views/table";
import { talkView } from "@/lib/modules/sessions/table/views/talk";
import { Machine } from "@/lib/modules/sessions/testing/machine";
import { describeSeat } from "../board/describe-seat";
import { listSteps } from "./list-steps";
import { rewind } from "./rewind";

test("a replay shows a round that ran out, and a drop, each in its place", () => {
  const machine = Machine.playing(["api", "ops", "qa"]);
  const accept = (handle: string) =>
    machine.wait(1).send({ type: "reply", handle, reply: { action: "accept" } });
  accept("api");
  accept("ops").wait(300).table().wait(1).send({ type: "drop", handle: "qa" });
  accept("api");
  const { stored } = accept("ops");
  const ended = { session: detailOf(stored), table: tableView(stored), talk: talkView(stored) };

  const steps = listSteps(ended);
  const qaAfter = (count: number) => describeSeat(rewind(ended, steps.slice(0, count)), "qa").text;

  expect(steps.slice(6, 9).map((step) => step.sentence)).toEqual([
    "Round 1 ran out with no answer from qa.",
    "An offer was put on the table.",
    "The host dropped qa.",
  ]);
  expect([qaAfter(7), qaAfter(9)]).toEqual(["silent", "dropped"]);
});
