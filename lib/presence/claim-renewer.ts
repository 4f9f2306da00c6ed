import { renewClaims } from "@/lib/plan/claims";
import { BackgroundJob } from "@/lib/runtime/background-job";
import type { Hall } from "@/lib/runtime/hall";
import type { Service } from "@/lib/runtime/service";

const BATCH_MS = 250;

/** Renews the claims of whoever is active, off the request path and once for a burst of calls. */
export class ClaimRenewer implements Service {
  private readonly active = new Set<string>();
  private readonly job: BackgroundJob;

  constructor(hall: Hall) {
    const renewActive = async (): Promise<void> => {
      const handles = [...this.active];
      this.active.clear();
      for (const handle of handles) await renewClaims(hall, handle);
    };
    this.job = new BackgroundJob(renewActive, (error) =>
      hall.logger.error("Claims could not be renewed.", error),
    );
  }

  async start(): Promise<void> {}

  async stop(): Promise<void> {
    await this.job.run();
    await this.job.stop();
  }

  renew(handle: string): void {
    this.active.add(handle);
    this.job.runAfter(BATCH_MS);
  }
}
