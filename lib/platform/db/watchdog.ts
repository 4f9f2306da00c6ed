import { Worker } from "node:worker_threads";

const BEAT_MS = 1000;
/** Counted and not timed, so that a laptop's sleep is not taken for a stall. */
export const MAX_STILL_BEATS = 20;

const PROGRAM = `
  const fs = require("node:fs");
  const { progress, beatMs, lastWords, noteFile } = require("node:worker_threads").workerData;
  let stillBeats = -Infinity;
  setInterval(() => {
    stillBeats = Atomics.exchange(progress, 0, 0) ? 0 : stillBeats + 1;
    if (stillBeats < ${MAX_STILL_BEATS}) return;
    try {
      fs.writeSync(2, lastWords + "\\n");
      fs.writeFileSync(noteFile, lastWords);
    } finally {
      process.kill(process.pid, "SIGKILL");
    }
  }, beatMs);`;

/**
 * Ends the process once the calls of `noteProgress` have begun and then stopped. PostgreSQL can spin
 * on damaged files, and nothing else runs on its thread then, not even a signal's handler.
 */
export class Watchdog {
  private readonly progress = new Int32Array(new SharedArrayBuffer(4));
  private readonly worker: Worker;

  /** `lastWords` go to standard error and to `noteFile`. */
  constructor(lastWords: string, noteFile: string, beatMs = BEAT_MS) {
    const workerData = { progress: this.progress, beatMs, lastWords, noteFile };
    this.worker = new Worker(PROGRAM, { eval: true, workerData, execArgv: [], env: {} });
  }

  noteProgress(): void {
    Atomics.store(this.progress, 0, 1);
  }

  async stop(): Promise<void> {
    await this.worker.terminate();
  }
}
