import { loadEncoder } from "@/lib/modules/embeddings";

// A program of its own: answers each list of passages with the milliseconds that the model took.
const loading = loadEncoder(process.argv[2] ?? "");

async function embedAll(passages: readonly string[]): Promise<void> {
  const encode = await loading;
  const startedAt = performance.now();
  for (const passage of passages) await encode(passage);
  process.send?.(performance.now() - startedAt);
}

process.on("message", (passages: string[]) => void embedAll(passages));
