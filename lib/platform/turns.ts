import { setImmediate } from "node:timers/promises";

/** Node accepts one new connection in each turn of the event loop, so turns must stay short. */
const TURN_MS = 8;

let turn: { readonly endsAt: number; readonly next: Promise<void> } | undefined;

/** Whether those who ask have had the event loop for long enough, all together, since it last turned. */
export function isTurnOver(): boolean {
  turn ??= {
    endsAt: performance.now() + TURN_MS,
    next: setImmediate().then(() => (turn = undefined)),
  };
  return performance.now() > turn.endsAt;
}

/** An `await` of work that is already done lets no request through. This one does, when it is time. */
export async function giveWay(): Promise<void> {
  if (isTurnOver()) await turn?.next;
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
