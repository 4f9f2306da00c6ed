import { subtle } from "node:crypto";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { unlessMissing } from "@/lib/platform/errors/system-error";
import { writeAtomic } from "@/lib/platform/files/write-atomic";
import type { Logger } from "@/lib/platform/log/logger";

export const MODEL_NAME = "Xenova/all-MiniLM-L6-v2";

/** Laid out as on the hub and in the cache of transformers.js, so either can fill the folder. */
export const MODEL_FILES = {
  tokenizer: "tokenizer.json",
  tokenizerConfig: "tokenizer_config.json",
  weights: "onnx/model_quantized.onnx",
} as const;

/** Stored vectors come from these very files, whatever a hub, a mirror or a proxy serves today. */
const SHA256: Readonly<Record<string, string>> = {
  [MODEL_FILES.tokenizer]: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
  [MODEL_FILES.tokenizerConfig]: "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3",
  [MODEL_FILES.weights]: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
};

export function modelDirIn(models: string): string {
  return path.join(models, MODEL_NAME);
}

export function findMissingFiles(modelDir: string): string[] {
  return Object.values(MODEL_FILES).filter((file) => !existsSync(path.join(modelDir, file)));
}

/** Those that are missing, damaged or of another model. */
export async function findWrongFiles(modelDir: string): Promise<string[]> {
  const wrong: string[] = [];
  for (const file of Object.values(MODEL_FILES)) {
    const bytes = await unlessMissing(fs.readFile(path.join(modelDir, file)));
    if (!bytes || !(await isPinned(file, bytes))) wrong.push(file);
  }
  return wrong;
}

async function isPinned(file: string, bytes: Buffer): Promise<boolean> {
  return Buffer.from(await subtle.digest("SHA-256", bytes)).toString("hex") === SHA256[file];
}

export interface DownloadProgress {
  readonly loaded: number;
  /** In bytes; it grows as files arrive whose size the hub did not give. */
  readonly total: number;
}

interface Download {
  readonly hubUrl: string;
  readonly modelDir: string;
  readonly files: readonly string[];
  readonly signal: AbortSignal;
  readonly onProgress: (progress: DownloadProgress) => void;
}

const STALL_MS = 30_000;
const REPORT_EVERY_MS = 1000;

/** A file appears whole or not at all, so servers that share the folder can download at once. */
export async function downloadModel(download: Download): Promise<void> {
  const { hubUrl, modelDir, files, onProgress } = download;
  const abandoned = new AbortController();
  const stall = setTimeout(() => abandoned.abort(new Error("the hub stopped answering")), STALL_MS);
  const signal = AbortSignal.any([download.signal, abandoned.signal]);
  try {
    const responses = await Promise.all(
      files.map(async (file) => ({ file, response: await request(hubUrl, file, signal) })),
    );
    const sizes = responses.map(({ response }) => Number(response.headers.get("content-length")));
    const announced = sizes.reduce((sum, size) => sum + size, 0);

    let loaded = 0;
    for (const { file, response } of responses) {
      const bytes = await readBody(response, (size) => {
        stall.refresh();
        loaded += size;
        onProgress({ loaded, total: Math.max(loaded, announced) });
      });
      if (!(await isPinned(file, bytes))) throw new Error(`${file} does not match its checksum`);
      const target = path.join(modelDir, file);
      await fs.mkdir(path.dirname(target), { recursive: true });
      await writeAtomic(target, bytes);
    }
  } finally {
    clearTimeout(stall);
    abandoned.abort();
  }
}

/** Prints a line about once a second. */
export function progressReporter(logger: Logger): (progress: DownloadProgress) => void {
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
  let reportedAt = -Infinity;
  return ({ loaded, total }) => {
    if (performance.now() - reportedAt < REPORT_EVERY_MS) return;
    reportedAt = performance.now();
    logger.info(`Downloading the embedding model: ${megabytes(loaded)} of ${megabytes(total)} MB`);
  };
}

async function request(hubUrl: string, file: string, signal: AbortSignal): Promise<Response> {
  const url = `${hubUrl.replace(/\/+$/, "")}/${MODEL_NAME}/resolve/main/${file}`;
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`the hub answered ${response.status} for ${file}`);
  if (response.headers.get("content-type")?.startsWith("text/html")) {
    throw new Error(`a web page came in place of ${file}, as from a proxy or a sign-in portal`);
  }
  return response;
}

async function readBody({ body }: Response, onChunk: (size: number) => void): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    onChunk(chunk.length);
  }
  return Buffer.concat(chunks);
}
