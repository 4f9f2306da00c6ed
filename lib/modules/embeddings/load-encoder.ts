import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { BertModel, BertTokenizer, Tensor } from "@xenova/transformers";
import ort from "onnxruntime-node";
import { MODEL_FILES } from "./download";

export type Encoder = (text: string) => Promise<Float32Array>;

const MAX_TOKENS = 512;
const MAX_THREADS = 4;

/**
 * Runs the model as sentence-transformers does: mean pooling, then unit length. The library's
 * `pipeline()` would do the same, but cannot be told to leave a core free for the server, and its
 * pooling adds a third to the time.
 */
export async function loadEncoder(modelDir: string): Promise<Encoder> {
  const readJson = (file: string): object =>
    JSON.parse(fs.readFileSync(path.join(modelDir, file), "utf8"));
  const tokenizer = new BertTokenizer(
    readJson(MODEL_FILES.tokenizer),
    readJson(MODEL_FILES.tokenizerConfig),
  );
  const session = await ort.InferenceSession.create(path.join(modelDir, MODEL_FILES.weights), {
    intraOpNumThreads: Math.max(1, Math.min(MAX_THREADS, os.availableParallelism() - 1)),
  });

  const model = new BertModel({ model_type: "bert" }, session);

  return async (text) => {
    const ids = tokenizer.encode(text);
    // The closing token stays.
    if (ids.length > MAX_TOKENS) ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
    const tensor = (values: number[]): Tensor =>
      new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]);
    const output = await model({
      input_ids: tensor(ids),
      attention_mask: tensor(ids.map(() => 1)),
      token_type_ids: tensor(ids.map(() => 0)),
    });
    return pool(output.last_hidden_state.data, ids.length);
  };
}

function pool(states: Float32Array, tokenCount: number): Float32Array {
  const width = states.length / tokenCount;
  const sum = new Float32Array(width);
  for (let dimension = 0; dimension < width; dimension++) {
    let total = 0;
    for (let at = dimension; at < states.length; at += width) total += states[at] ?? 0;
    sum[dimension] = total;
  }
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length);
}
