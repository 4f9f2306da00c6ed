import { existsSync } from "node:fs";
import path from "node:path";

export const MODEL_NAME = "Xenova/all-MiniLM-L6-v2";

/** Laid out as on the hub and in the cache of transformers.js, so either can fill the folder. */
export const MODEL_FILES = {
  tokenizer: "tokenizer.json",
  tokenizerConfig: "tokenizer_config.json",
  weights: "onnx/model_quantized.onnx",
} as const;

export function modelDirIn(models: string): string {
  return path.join(models, MODEL_NAME);
}

export function findMissingFiles(modelDir: string): string[] {
  return Object.values(MODEL_FILES).filter((file) => !existsSync(path.join(modelDir, file)));
}
