import type { LogEntry, LogFilter } from "@/lib/platform/events";
import type { Bus } from "./bus";
import { readEntries, readHead, readTrimMark } from "./log";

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
    // Read second, so that a trim between the two is noticed.
    const mark = await readTrimMark(bus.database, cursor);
    isBehind ||= hasMore || mark !== undefined;
    return mark ? [mark] : entries;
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

interface Poll<T> {
  /** The entries that are a reason to read again. */
  readonly filter: LogFilter;
  readonly timeoutS: number;
  readonly signal: AbortSignal;
  readonly read: () => Promise<T>;
  readonly isAnswer: (result: T) => boolean;
}

/** The first result that is an answer, or else the one that is read when the time is up. */
export async function longPoll<T>(bus: Bus, poll: Poll<T>): Promise<T> {
  const { filter, timeoutS, signal, read, isAnswer } = poll;
  let isOver = timeoutS === 0 || signal.aborted;
  let wake = (): void => {};
  const giveUp = (): void => {
    isOver = true;
    wake();
  };
  const timer = setTimeout(giveUp, timeoutS * 1000);
  const unsubscribe = bus.subscribe(filter, () => wake());
  signal.addEventListener("abort", giveUp);

  try {
    for (;;) {
      // Armed before the read, so that news which arrives during it is not missed.
      const news = new Promise<void>((resolve) => (wake = resolve));
      const result = await read();
      if (isAnswer(result) || isOver) return result;
      await news;
    }
  } finally {
    clearTimeout(timer);
    unsubscribe();
    signal.removeEventListener("abort", giveUp);
  }
}
