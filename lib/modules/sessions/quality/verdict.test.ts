import { expect, test } from "vitest";
import { describeQuality } from "./verdict";

test("a unanimous agreement that is contested says why", () => {
  const metrics = { mpc: 0.85, gar: 0.3333, scr: 0, provenance_weight: 0.3333, participants: 3 };

  expect(describeQuality(metrics)).toMatch(
    /is contested.* 85% sure; none gave way just to move on; 67% ended less sure/,
  );
});
