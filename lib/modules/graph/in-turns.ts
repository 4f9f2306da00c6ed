import { setImmediate } from "node:timers/promises";

const TURN_MS = 8;

/** Lets requests through during a long loop. */
export async function* inTurns<Item>(items: Iterable<Item>): AsyncGenerator<Item> {
  let turnEndsAt = performance.now() + TURN_MS;
  for (const item of items) {
    yield item;
    if (performance.now() < turnEndsAt) continue;
    await setImmediate();
    turnEndsAt = performance.now() + TURN_MS;
  }
}
