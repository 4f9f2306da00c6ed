/** In segments of 16 MB since the last checkpoint. */
const WORTH_A_CHECKPOINT = 2;
const MOST_SEGMENTS = 6;
const QUIET_MS = 1000;

/**
 * PGlite has no checkpointer, so its WAL would grow until the Hall stopped. A checkpoint holds up
 * every call while it writes, so it waits for a pause in the writing, up to a limit.
 */
export class Checkpoints {
  private readonly segments = new Set<string>();
  private wroteAt = 0;
  private timer?: NodeJS.Timeout;
  private running?: Promise<unknown>;
  private isStopped = false;

  /** `checkpoint` must not reject. */
  constructor(private readonly checkpoint: () => Promise<unknown>) {}

  noteWalWrite(segment: string): void {
    this.wroteAt = performance.now();
    if (this.segments.has(segment)) return;
    this.segments.add(segment);
    // PostgreSQL is in the middle of a statement.
    queueMicrotask(() => this.runIfDue());
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await this.running;
  }

  private runIfDue(): void {
    clearTimeout(this.timer);
    if (this.isStopped || this.segments.size <= WORTH_A_CHECKPOINT) return;
    if (performance.now() - this.wroteAt < QUIET_MS && this.segments.size < MOST_SEGMENTS) {
      this.timer = setTimeout(() => this.runIfDue(), QUIET_MS).unref();
      return;
    }
    this.segments.clear();
    this.running = this.checkpoint();
  }
}
