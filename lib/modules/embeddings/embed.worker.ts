import { setImmediate } from "node:timers/promises";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { type Encoder, loadEncoder } from "./load-encoder";
import { type EmbedRequest, packVector, type WorkerReply } from "./model-process";

const urgent: EmbedRequest[] = [];
const waiting: EmbedRequest[] = [];
let wake = (): void => {};

function reply(message: WorkerReply): void {
  process.send?.(message, undefined, undefined, (error) => error && process.exit());
}

async function serve(encode: Encoder): Promise<never> {
  reply({ type: "ready" });
  for (;;) {
    const request = urgent.shift() ?? waiting.shift();
    if (request)
      reply({ type: "vector", id: request.id, vector: packVector(await encode(request.text)) });
    else await new Promise<void>((resolve) => (wake = resolve));
    // Lets in a query that came while the model ran.
    if (waiting.length > 0) await setImmediate();
  }
}

process.on("message", (request: EmbedRequest) => {
  (request.isUrgent ? urgent : waiting).push(request);
  wake();
});
process.on("disconnect", () => process.exit());
// Ctrl-C reaches the whole process group, and the server decides when this one ends.
process.on("SIGINT", () => {});

loadEncoder(process.argv[2] ?? "")
  .then(serve)
  .catch((error) => reply({ type: "failed", reason: errorMessage(error) }));
