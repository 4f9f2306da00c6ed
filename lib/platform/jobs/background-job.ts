/** Work that goes on between requests, for as long as the Hall is open. */
export interface Service {
  /** Runs before the first request, so anything slow carries on in the background. */
  start(): Promise<void>;
  /** Resolves once nothing of the service will touch the database again. */
  stop(): Promise<void>;
}

/** Work that runs one turn at a time, where requests made during a turn share the next. */
export class BackgroundJob {
  private turn: Promise<void> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private isQueued = false;
  private isStopped = false;

  constructor(
    private readonly work: () => Promise<void>,
    private readonly onError: (error: unknown) => void | Promise<void>,
  ) {}

  /** Does not put off a turn that is already due, so steady requests cannot starve it. */
  runAfter(delayMs: number): void {
    if (this.isStopped) return;
    this.timer ??= setTimeout(() => void this.run(), delayMs).unref();
  }

  /** Resolves at the end of a turn that starts after this call. */
  run(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.isQueued) return this.turn;
    this.isQueued = true;
    this.turn = this.turn.then(async () => {
      this.isQueued = false;
      if (!this.isStopped) await this.work().catch(this.onError);
    });
    return this.turn;
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    clearTimeout(this.timer);
    await this.turn;
  }
}

/** Waits for `work`, but for no longer than `limitMs`. The work itself goes on. */
export async function waitAtMost(limitMs: number, work: Promise<unknown>): Promise<void> {
  if (limitMs <= 0) return;
  let timer: NodeJS.Timeout | undefined;
  const limit = new Promise((resolve) => (timer = setTimeout(resolve, limitMs)));
  await Promise.race([work, limit]).finally(() => clearTimeout(timer));
}
