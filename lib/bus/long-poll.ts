import type { Bus } from "./bus";
import type { LogFilter } from "./log-entry";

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
