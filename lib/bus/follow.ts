import type { Bus } from "./bus";
import { readEntries, readHead } from "./log";
import type { LogEntry, LogFilter } from "./log-entry";

/** A reader further behind than this goes back to the database, and so costs no memory. */
const MAX_WAITING_CHARACTERS = 256 * 1024;

/** Where a reader starts: at `requested`, unless there is none or the log is not that long. */
export async function startingPoint(bus: Bus, requested: number | undefined): Promise<number> {
  const head = await readHead(bus.database.prisma);
  return Math.min(requested ?? head, head);
}

/** Every matching entry after `after`, once and in order: the stored ones, then the live ones. */
export async function* follow(
  bus: Bus,
  filter: LogFilter,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<LogEntry> {
  let cursor = after;
  let isBehind = true;
  let waiting: LogEntry[] = [];
  let waitingCharacters = 0;
  let wake = (): void => {};

  const takeWaiting = (): LogEntry[] => {
    const entries = waiting;
    waiting = [];
    waitingCharacters = 0;
    return entries;
  };

  const unsubscribe = bus.subscribe(filter, (entry) => {
    waiting.push(entry);
    waitingCharacters += entry.data.length;
    if (waitingCharacters > MAX_WAITING_CHARACTERS) {
      takeWaiting();
      isBehind = true;
    }
    wake();
  });

  const takeStored = async (): Promise<LogEntry[]> => {
    isBehind = false;
    const { entries, hasMore } = await readEntries(bus.database, filter, cursor);
    isBehind ||= hasMore;
    return entries;
  };

  // A reader that has left may never resume this generator, so `finally` alone would not do.
  const leave = (): void => {
    unsubscribe();
    wake();
  };
  signal.addEventListener("abort", leave);

  try {
    while (!signal.aborted) {
      if (!isBehind && waiting.length === 0) {
        await new Promise<void>((resolve) => (wake = resolve));
        continue;
      }
      for (const entry of isBehind ? await takeStored() : takeWaiting()) {
        if (entry.id <= cursor) continue;
        cursor = entry.id;
        yield entry;
      }
    }
  } finally {
    signal.removeEventListener("abort", leave);
    unsubscribe();
  }
}
