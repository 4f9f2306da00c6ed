import { once } from "node:events";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { Mutex } from "async-mutex";
import type { Mediation, Situation } from "./situation";

/** Runs the mediator off the main thread, so that requests are served while it thinks. */
export class MediatorThread {
  private readonly script: string;
  private readonly queue = new Mutex();
  private running?: { worker: Worker; ended: AbortSignal };
  private stopped = false;

  /** `appDir` is the folder that holds `.build`. */
  constructor(appDir: string) {
    this.script = path.join(appDir, ".build", "mediator.worker.mjs");
  }

  /** Rejects if the thread dies or is stopped first. After a death, the next call starts another. */
  mediate(situation: Situation): Promise<Mediation> {
    return this.queue.runExclusive(async () => {
      if (this.stopped) throw new Error("The mediator has been stopped.");
      const { worker, ended } = (this.running ??= this.start());
      worker.postMessage(situation);
      const [mediation] = await once(worker, "message", { signal: ended });
      return mediation as Mediation;
    });
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.running?.worker.terminate();
  }

  private start(): { worker: Worker; ended: AbortSignal } {
    const worker = new Worker(this.script);
    const life = new AbortController();
    const forget = (): void => {
      if (this.running?.worker === worker) this.running = undefined;
    };
    worker.on("error", forget);
    worker.on("exit", (code) => {
      forget();
      life.abort(new Error(`The mediator's thread exited with code ${code}.`));
    });
    return { worker, ended: life.signal };
  }
}
