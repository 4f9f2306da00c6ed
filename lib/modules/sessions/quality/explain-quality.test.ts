import { expect, test } from "vitest";
import { explainQuality } from "./verdict";

test("a unanimous agreement that is contested says why", () => {
  const metrics = { mpc: 0.85, gar: 0.3333, scr: 0, provenance_weight: 0.3333, participants: 3 };

  expect(explainQuality(metrics)).toMatch(
    /^contested: mean confidence is 0\.85; no seat gave way unpersuaded; 67% ended less sure/,
  );
});
