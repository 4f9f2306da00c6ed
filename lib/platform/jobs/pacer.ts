import { setImmediate, setTimeout } from "node:timers/promises";

const BUSY_FOR_MS = 300;
/** A step that took longer was mostly waiting. */
const LONGEST_STEP_MS = 50;

/** The embedded database runs on the thread that answers calls, so background work gives way. */
export class Pacer {
  private calledAt = -Infinity;
  private freeAt = 0;

  constructor(private readonly sharesThread: boolean) {}

  /** While this holds, steps should be as short as they can be. */
  get isBusy(): boolean {
    return this.sharesThread && performance.now() - this.calledAt < BUSY_FOR_MS;
  }

  noteCall(): void {
    this.calledAt = performance.now();
  }

  /**
   * Runs one step and, while calls are coming, rests `restRatio` times as long. The rests of all
   * jobs add up, so together they keep the ratio.
   */
  async step<T>(work: () => Promise<T>, restRatio = 1): Promise<T> {
    const startedAt = performance.now();
    const result = await work();
    const now = performance.now();
    if (this.isBusy) {
      const rest = restRatio * Math.min(LONGEST_STEP_MS, now - startedAt);
      this.freeAt = Math.max(now, this.freeAt) + rest;
      await setTimeout(this.freeAt - now);
    } else {
      await setImmediate();
    }
    return result;
  }
}
