import { setImmediate } from "node:timers/promises";

const TURN_MS = 8;
/** So that a flood of connections cannot keep the work that is under way from ending. */
const MAX_ACCEPTS_BETWEEN_TURNS = 64;

let turn: { readonly endsAt: number; readonly next: Promise<void> } | undefined;
let connections = 0;

/** To be called for each connection that the server accepts. */
export function noteConnection(): void {
  connections += 1;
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

export async function mapInTurns<Item, Result>(
  items: Iterable<Item>,
  convert: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  await inTurns(items, (item) => results.push(convert(item)));
  return results;
}

/** Starts a turn if none is under way. All who ask share it, until the event loop has gone round. */
function isTurnOver(): boolean {
  if (!turn) {
    const endsAt = performance.now() + TURN_MS;
    turn = { endsAt, next: endTurn(endsAt) };
  }
  return performance.now() > turn.endsAt;
}

async function endTurn(endsAt: number): Promise<void> {
  await setImmediate();
  if (performance.now() > endsAt) await acceptWaiting();
  turn = undefined;
}

/**
 * Node accepts one connection each time the event loop goes round. This goes round until none is
 * waiting, or they would queue up for as long as the work lasts.
 */
export async function acceptWaiting(): Promise<void> {
  const limit = connections + MAX_ACCEPTS_BETWEEN_TURNS;
  for (let seen = -1; seen < connections && connections < limit; await setImmediate()) {
    seen = connections;
  }
}
