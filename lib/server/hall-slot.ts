import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Hall } from "@/lib/runtime/hall";

const DRAIN_MS = 5000;
const LOOK_EVERY_MS = 20;

/** The server's Hall, which a restore closes and opens anew while the server keeps its port. */
export class HallSlot {
  /** While it is true, `hall` is closed or closing, and no request may be given to it. */
  isVacant = false;

  private requests = 0;
  private reopened: Promise<unknown> = Promise.resolve();

  constructor(
    public hall: Hall,
    private readonly open: () => Promise<Hall>,
  ) {
    this.fill(hall);
  }

  count(response: ServerResponse): void {
    this.requests += 1;
    response.once("close", () => (this.requests -= 1));
  }

  /** Waits for a restore that is under way. */
  async settled(): Promise<Hall> {
    await this.reopened;
    return this.hall;
  }

  private fill(hall: Hall): void {
    this.hall = hall;
    this.isVacant = false;
    hall.whileClosed = (work) => {
      hall.closing.throwIfAborted();
      const result = this.vacate().then(work);
      const reopen = (): Promise<void> => this.open().then((next) => this.fill(next), crash);
      this.reopened = result.then(reopen, reopen);
      return this.reopened.then(() => result);
    };
  }

  private async vacate(): Promise<void> {
    this.isVacant = true;
    this.hall.beginClosing();
    // The one that remains is the restore's own.
    const deadline = performance.now() + DRAIN_MS;
    while (this.requests > 1 && performance.now() < deadline) await sleep(LOOK_EVERY_MS);
    await this.hall.close();
  }
}

/** A server without a Hall is of no use, and a service manager can only restart one that exits. */
function crash(error: unknown): Promise<never> {
  return new Promise(() =>
    setImmediate(() => {
      throw error;
    }),
  );
}
