import { BackgroundJob } from "@/lib/platform/jobs/background-job";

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
  private readonly job: BackgroundJob;
  private wroteAt = 0;

  constructor(
    private readonly checkpoint: () => Promise<unknown>,
    onError: (error: unknown) => void,
  ) {
    this.job = new BackgroundJob(() => this.runIfDue(), onError);
  }

  noteWalWrite(segment: string): void {
    this.wroteAt = performance.now();
    if (this.segments.has(segment)) return;
    this.segments.add(segment);
    if (this.segments.size > WORTH_A_CHECKPOINT) void this.job.run();
  }

  stop(): Promise<void> {
    return this.job.stop();
  }

  private async runIfDue(): Promise<void> {
    if (this.segments.size <= WORTH_A_CHECKPOINT) return;
    const isQuiet = performance.now() - this.wroteAt >= QUIET_MS;
    if (!isQuiet && this.segments.size < MOST_SEGMENTS) return this.job.runAfter(QUIET_MS);
    await this.checkpoint();
    this.segments.clear();
  }
}
