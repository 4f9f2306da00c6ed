import { once } from "node:events";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { Mutex } from "async-mutex";
import type { Material } from "./read-facts";

const IDLE_MS = 60_000;
const LONGEST_READ_MS = 60_000;
/** The tagger remembers every new word and has room for only so many, so its thread is retired. */
const CHARACTERS_PER_LIFE = 3_000_000;

/** Reads sources off the main thread. The thread exists only while there is work. */
export class RulesThread {
  private readonly turns = new Mutex();
  private worker?: Worker;
  private characters = 0;
  private idle?: NodeJS.Timeout;

  constructor(
    private readonly appDir: string,
    private readonly closing: AbortSignal,
  ) {}

  /** The facts as JSON. Rejects if the Hall closes or the thread fails; the next call starts another. */
  read(material: Material): Promise<string> {
    return this.turns.runExclusive(async () => {
      this.closing.throwIfAborted();
      clearTimeout(this.idle);
      if (this.characters > CHARACTERS_PER_LIFE) await this.retire();
      const worker = (this.worker ??= new Worker(
        path.join(this.appDir, ".build", "graph.worker.mjs"),
      ));
      const patience = new AbortController();
      const giveUp = (): void => patience.abort();
      const timer = setTimeout(giveUp, LONGEST_READ_MS);
      worker.once("exit", giveUp);
      try {
        this.characters += material.text.length;
        worker.postMessage(material);
        const [facts] = await once(worker, "message", { signal: patience.signal });
        this.idle = setTimeout(() => void this.retire(), IDLE_MS).unref();
        return facts as string;
      } catch (error) {
        await this.retire();
        throw error;
      } finally {
        clearTimeout(timer);
        worker.off("exit", giveUp);
      }
    });
  }

  async retire(): Promise<void> {
    const { worker } = this;
    this.worker = undefined;
    this.characters = 0;
    clearTimeout(this.idle);
    await worker?.terminate();
  }
}
