import { setImmediate } from "node:timers/promises";

/** Node accepts one new connection in each turn of the event loop, so turns must stay short. */
const TURN_MS = 8;

let turn: { readonly endsAt: number; readonly next: Promise<void> } | undefined;

/** Starts a turn if none is under way. All who ask share it, until the event loop has gone round. */
function isTurnOver(): boolean {
  turn ??= {
    endsAt: performance.now() + TURN_MS,
    next: setImmediate().then(() => (turn = undefined)),
  };
  return performance.now() > turn.endsAt;
}

/** An `await` of work that is already done lets no request through. This one does, when it is time. */
export async function giveWay(): Promise<void> {
  if (!isTurnOver()) return;
  await turn?.next;
  // So that what the caller does next counts against the new turn.
  isTurnOver();
}

/** `forEach` that lets requests through. */
export async function inTurns<Item>(
  items: Iterable<Item>,
  visit: (item: Item) => void,
): Promise<void> {
  for (const item of items) {
    visit(item);
    if (isTurnOver()) await giveWay();
  }
}
