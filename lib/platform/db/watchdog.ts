import { Worker } from "node:worker_threads";

const [PROGRESS, PATIENCE] = [0, 1];

/** Beats are counted and not timed, so that a laptop's sleep is not taken for a stall. */
const PROGRAM = `
  const fs = require("node:fs");
  const { state, beatMs, lastWords, noteFile } = require("node:worker_threads").workerData;
  let stillBeats = 0;
  setInterval(() => {
    stillBeats = Atomics.exchange(state, ${PROGRESS}, 0) ? 0 : stillBeats + 1;
    const patience = Atomics.load(state, ${PATIENCE});
    if (patience === 0) stillBeats = 0;
    if (stillBeats <= patience) return;
    try {
      fs.writeSync(2, lastWords + "\\n");
      fs.writeFileSync(noteFile, lastWords);
    } finally {
      process.kill(process.pid, "SIGKILL");
    }
  }, beatMs);`;

/**
 * Ends the process when work that it watches makes no progress. PostgreSQL can spin on damaged
 * files, and nothing else runs on its thread then, not even a signal's handler.
 */
export class Watchdog {
  private readonly state = new Int32Array(new SharedArrayBuffer(8));
  private readonly worker: Worker;

  /** `lastWords` go to standard error and to `noteFile`. */
  constructor(lastWords: string, noteFile: string, beatMs = 1000) {
    const workerData = { state: this.state, beatMs, lastWords, noteFile };
    this.worker = new Worker(PROGRAM, { eval: true, workerData, execArgv: [], env: {} });
    this.worker.unref();
  }

  /** From now on, this many beats without progress are too many. With 0, none are. */
  watch(beats: number): void {
    this.noteProgress();
    Atomics.store(this.state, PATIENCE, beats);
  }

  noteProgress(): void {
    Atomics.store(this.state, PROGRESS, 1);
  }

  async stop(): Promise<void> {
    await this.worker.terminate();
  }
}
