import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Hall } from "@/lib/host";
import type { WhileClosed } from "@/lib/modules/backup";

const DRAIN_MS = 5000;
const LOOK_EVERY_MS = 20;

/** The server's Hall, which a restore closes and opens anew while the server keeps its port. */
export class HallHolder {
  /** While it is true, `hall` is closed or closing, and no request may be given to it. */
  isVacant = true;
  hall!: Hall;
  private requests = 0;
  private reopened: Promise<unknown> = Promise.resolve();

  private constructor(private readonly openHall: (whileClosed: WhileClosed) => Promise<Hall>) {}

  static async open(openHall: HallHolder["openHall"]): Promise<HallHolder> {
    const holder = new HallHolder(openHall);
    await holder.fill();
    return holder;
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

  private async fill(): Promise<void> {
    this.hall = await this.openHall((work) => this.whileClosed(work));
    this.isVacant = false;
  }

  private whileClosed<T>(work: () => Promise<T>): Promise<T> {
    this.hall.closing.throwIfAborted();
    const result = this.vacate().then(work);
    const reopen = (): Promise<void> => this.fill().catch(crash);
    this.reopened = result.then(reopen, reopen);
    return this.reopened.then(() => result);
  }

  private async vacate(): Promise<void> {
    this.isVacant = true;
    this.hall.beginClosing();
    // Wait until the restore is the only open request.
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
