import { renewClaims } from "@/lib/plan/claims";
import type { Hall } from "@/lib/runtime/hall";
import type { Service } from "@/lib/runtime/service";

const BATCH_MS = 250;

/** Renews the claims of whoever is active, off the request path and once for a burst of calls. */
export class ClaimRenewer implements Service {
  private readonly active = new Set<string>();
  private timer?: NodeJS.Timeout;
  private renewing: Promise<void> = Promise.resolve();

  constructor(private readonly hall: Hall) {}

  async start(): Promise<void> {}

  async stop(): Promise<void> {
    await this.flush();
  }

  renew(handle: string): void {
    this.active.add(handle);
    this.timer ??= setTimeout(() => void this.flush(), BATCH_MS);
  }

  private flush(): Promise<void> {
    const handles = [...this.active];
    this.active.clear();
    clearTimeout(this.timer);
    this.timer = undefined;

    this.renewing = this.renewing
      .then(async () => {
        for (const handle of handles) await renewClaims(this.hall, handle);
      })
      .catch((error) => this.hall.logger.error("Claims could not be renewed.", error));
    return this.renewing;
  }
}
