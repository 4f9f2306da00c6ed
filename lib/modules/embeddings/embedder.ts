import { LRUCache } from "lru-cache";
import type { Context } from "@/lib/platform/context";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { type Service, waitAtMost } from "@/lib/platform/jobs/background-job";
import {
  downloadModel,
  type DownloadProgress,
  findMissingFiles,
  findWrongFiles,
  MODEL_NAME,
  modelDirIn,
  progressReporter,
} from "./download";
import { ModelProcess } from "./model-process";

export interface ModelStatus {
  readonly embeddings: "ready" | "loading" | "unavailable";
  readonly download?: DownloadProgress;
  readonly reason?: string;
}

/** Counted from the start of the load, so that only the first searches wait at all. */
const LOAD_WAIT_MS = 15_000;
const DOWNLOAD_WAIT_MS = 5000;
const FIRST_RETRY_MS = 2000;
const LAST_RETRY_MS = 60_000;

const MAX_QUERY_LENGTH = 4000;
const MAX_CACHED_VECTORS = 5000;

export interface EmbeddingsContext extends Context {
  readonly embeddings: Embedder;
}

export function openEmbeddings(uses: Context): EmbeddingsContext {
  return { ...uses, embeddings: new Embedder(uses) };
}

/** The embedding model: fetched and loaded when first wanted, and tried again after a failure. */
class Embedder implements Service {
  isLoaded = false;
  /** Called each time the model has come up. */
  readonly onLoaded: (() => void)[] = [];
  private readonly vectors = new LRUCache<string, Float32Array>({ max: MAX_CACHED_VECTORS });

  private readonly dir: string;
  private readonly stopping = new AbortController();
  private process: ModelProcess | undefined;
  private attempt: Promise<void> | undefined;
  private worthWaitingUntil = 0;
  private download: DownloadProgress | undefined;
  private failure: string | undefined;

  private retryMs = FIRST_RETRY_MS;
  private retry: NodeJS.Timeout | undefined;

  constructor(private readonly context: Context) {
    this.dir = modelDirIn(context.paths.models);
  }

  /** A model that is on the disk is ready: whoever needs it first waits the moment that it takes. */
  status(): ModelStatus {
    if (this.isLoaded) return { embeddings: "ready" };
    if (this.download) return { embeddings: "loading", download: this.download };
    if (this.failure) return { embeddings: "unavailable", reason: this.failure };
    if (findMissingFiles(this.dir).length === 0) return { embeddings: "ready" };
    this.load();
    return { embeddings: "loading" };
  }

  /** The model if it is running; otherwise it is started, for a later caller. */
  ifLoaded(): ModelProcess | undefined {
    this.load();
    return this.isLoaded ? this.process : undefined;
  }

  async whenLoaded(): Promise<ModelProcess | undefined> {
    this.load();
    if (!this.isLoaded && !this.failure && this.attempt) {
      await waitAtMost(this.worthWaitingUntil - performance.now(), this.attempt);
    }
    return this.ifLoaded();
  }

  /** A unit vector, or undefined while the model cannot be had. */
  async embed(text: string): Promise<Float32Array | undefined> {
    const model = await this.whenLoaded();
    return model?.embed(text.slice(0, MAX_QUERY_LENGTH), true);
  }

  /** The cosine of two short texts, such as topics, or undefined while the model cannot be had. */
  async similarity(one: string, other: string): Promise<number | undefined> {
    const [a, b] = [await this.cachedVector(one), await this.cachedVector(other)];
    return a && b && a.reduce((sum, x, index) => sum + x * (b[index] ?? 0), 0);
  }

  async start(): Promise<void> {}

  async stop(): Promise<void> {
    this.stopping.abort();
    clearTimeout(this.retry);
    this.process?.stop();
    await Promise.all([this.attempt, this.process?.ended]);
  }

  private async cachedVector(text: string): Promise<Float32Array | undefined> {
    const vector = this.vectors.get(text) ?? (await this.embed(text));
    if (vector) this.vectors.set(text, vector);
    return vector;
  }

  private load(): void {
    if (this.stopping.signal.aborted) return;
    this.attempt ??= this.fetchAndStart().catch((error) => this.fail(errorMessage(error)));
  }

  private async fetchAndStart(): Promise<void> {
    const waitMs = findMissingFiles(this.dir).length > 0 ? DOWNLOAD_WAIT_MS : LOAD_WAIT_MS;
    this.worthWaitingUntil = performance.now() + waitMs;
    const wrong = await findWrongFiles(this.dir);
    if (wrong.length > 0) await this.fetch(wrong);

    const fault = await this.startProcess();
    if (fault !== undefined) throw new Error(`it did not load (${fault})`);
  }

  /** Resolves to what went wrong, if anything did. */
  private async startProcess(): Promise<string | undefined> {
    this.stopping.signal.throwIfAborted();
    const started = new ModelProcess(this.context.paths.app, this.dir);
    this.process = started;
    if (!(await started.loaded)) return started.ended;

    if (this.failure) this.context.logger.info("The embedding model is ready.");
    this.isLoaded = true;
    this.failure = undefined;
    this.retryMs = FIRST_RETRY_MS;
    void started.ended.then((reason) => this.fail(reason));
    for (const listener of this.onLoaded) listener();
    return undefined;
  }

  private async fetch(files: readonly string[]): Promise<void> {
    const hubUrl = this.context.settings.embeddings.hub_url;
    const report = progressReporter(this.context.logger);
    try {
      await downloadModel({
        hubUrl,
        modelDir: this.dir,
        files,
        signal: this.stopping.signal,
        onProgress: (progress) => {
          this.download = progress;
          report(progress);
        },
      });
    } catch (error) {
      const cause = errorMessage((error instanceof Error && error.cause) || error);
      throw new Error(`it could not be downloaded from ${hubUrl} (${cause})`);
    } finally {
      this.download = undefined;
    }
    this.context.logger.info(`The embedding model is saved in ${this.dir}.`);
  }

  private fail(cause: string): void {
    this.isLoaded = false;
    if (this.stopping.signal.aborted) return;
    const isNews = this.failure === undefined;
    this.failure =
      `The embedding model is unavailable: ${cause}. Search is by keyword while the Hall keeps trying. ` +
      `To work offline, put the files of ${MODEL_NAME} in ${this.dir}.`;
    if (isNews) this.context.logger.warn(this.failure);

    this.retry = setTimeout(() => {
      this.attempt = undefined;
      this.load();
    }, this.retryMs).unref();
    this.retryMs = Math.min(2 * this.retryMs, LAST_RETRY_MS);
  }
}
