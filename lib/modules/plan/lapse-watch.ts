import { BackgroundJob, type Service } from "@/lib/platform/jobs/background-job";
import { sweepClaims } from "./claim-lifetime";
import type { PlanContext } from "./context";
import { planChanged } from "./plan";

const LOOK_EVERY_MS = 1000;
/** The Hall's sweep comes this often, which is soon enough for a longer claim. */
const SHORT_MS = 60_000;

/** Puts the lapse of a short claim on record when it happens, so that its holder is told in time. */
export class LapseWatch implements Service {
  private readonly job: BackgroundJob;
  private unsubscribe?: () => void;

  constructor(private readonly context: PlanContext) {
    this.job = new BackgroundJob(
      () => this.look(),
      (error) => context.logger.error("Lapsed claims could not be ended.", error),
    );
  }

  async start(): Promise<void> {
    this.unsubscribe = this.context.bus.subscribe({ types: [planChanged.type] }, () =>
      this.job.runAfter(LOOK_EVERY_MS),
    );
  }

  async stop(): Promise<void> {
    this.unsubscribe?.();
    await this.job.stop();
  }

  private async look(): Promise<void> {
    const where = { isPaused: false, expiresAt: { lte: new Date(Date.now() + SHORT_MS) } };
    if ((await this.context.db.prisma.claim.count({ where })) === 0) return;

    await sweepClaims(this.context);
    this.job.runAfter(LOOK_EVERY_MS);
  }
}
