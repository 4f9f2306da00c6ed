import { type ChildProcess, fork } from "node:child_process";
import path from "node:path";

export interface EmbedRequest {
  readonly id: number;
  readonly text: string;
  /** Goes ahead of the passages that are waiting. */
  readonly isUrgent: boolean;
}

/** As text, since Node passes JSON between processes several times faster than a typed array. */
export function packVector({ buffer, byteOffset, byteLength }: Float32Array): string {
  return Buffer.from(buffer, byteOffset, byteLength).toString("base64");
}

function unpackVector(packed: string): Float32Array {
  return new Float32Array(new Uint8Array(Buffer.from(packed, "base64")).buffer);
}

export type WorkerReply =
  | { readonly type: "ready" }
  | { readonly type: "vector"; readonly id: number; readonly vector: string }
  | { readonly type: "failed"; readonly reason: string };

/**
 * The model, in a process of its own. A thread would not do: ONNX Runtime loads only once in a
 * process, and a fault in it would take the server down.
 */
export class ModelProcess {
  /** Resolves to whether the model loaded. */
  readonly loaded: Promise<boolean>;
  /** Resolves to the reason, once the process is of no more use. */
  readonly ended: Promise<string>;

  private readonly child: ChildProcess;
  private readonly requests = new Map<number, (vector: Float32Array | undefined) => void>();
  private lastId = 0;
  private hasEnded = false;

  constructor(appDir: string, modelDir: string) {
    this.child = fork(path.join(appDir, ".build", "embed.worker.mjs"), [modelDir], {
      execArgv: [],
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.ended = new Promise<string>((resolve) => {
      this.child.on("error", (error) => resolve(error.message));
      this.child.on("exit", (code, signal) => resolve(`its process ended (${signal ?? code})`));
      this.onReply((reply) => reply.type === "failed" && resolve(reply.reason));
    }).finally(() => this.stop());

    const ready = new Promise<true>((resolve) => {
      this.onReply((reply) => reply.type === "ready" && resolve(true));
    });
    this.loaded = Promise.race([ready, this.ended.then(() => false)]);
    this.onReply((reply) => {
      if (reply.type !== "vector") return;
      this.requests.get(reply.id)?.(unpackVector(reply.vector));
      this.requests.delete(reply.id);
    });
  }

  /** Resolves to undefined if the process ends first. */
  async embed(text: string, isUrgent: boolean): Promise<Float32Array | undefined> {
    if (this.hasEnded) return undefined;
    const request: EmbedRequest = { id: ++this.lastId, text, isUrgent };
    return new Promise((resolve) => {
      this.requests.set(request.id, resolve);
      this.child.send(request);
    });
  }

  stop(): void {
    this.hasEnded = true;
    this.child.kill();
    for (const resolve of this.requests.values()) resolve(undefined);
    this.requests.clear();
  }

  private onReply(listener: (reply: WorkerReply) => void): void {
    this.child.on("message", listener);
  }
}
