import { expect, it } from "vitest";
import { findName, findNearMiss } from "./names";

it.each([
  ["Launch Day", "launch_day"],
  ["LAUNCH-DAY", "launchday"],
  ["cafe\u0301", "Café"],
])("takes %s for %s", (typed, known) => {
  expect(findName(typed, ["other", known])).toBe(known);
});

it.each([
  ["-1", "1"],
  ["-", "_"],
  ["1.5", "15"],
])("tells %s from %s", (typed, known) => {
  expect(findName(typed, [known])).toBeUndefined();
});

it.each([
  ["budgt", "budget"],
  ["hihg", "high"],
  ["postgress", "postgres"],
  ["kubernets", "Kubernetes"],
])("sees that %s is a slip for %s", (typed, known) => {
  expect(findNearMiss(typed, ["other", known])).toBe(known);
});

it.each([
  ["postgres 16", "postgres 15"],
  ["plan-b", "plan-a"],
  ["async", "sync"],
  ["us-west", "us-east"],
  ["decrease", "increase"],
  ["gcs", "gcp"],
])("lets %s stand beside %s", (typed, known) => {
  expect(findNearMiss(typed, [known])).toBeUndefined();
});
