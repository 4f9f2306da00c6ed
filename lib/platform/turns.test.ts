import { expect, it } from "vitest";
import { inTurns } from "./turns";

it("lets a timer, like a socket, have its turn during a long loop", async () => {
  let hasFired = false;
  setTimeout(() => (hasFired = true), 20);
  function* untilItFires() {
    for (let step = 0; step < 50_000_000 && !hasFired; step++) yield step;
  }

  await inTurns(untilItFires(), () => {});

  expect(hasFired).toBe(true);
});
