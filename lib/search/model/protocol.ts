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

export function unpackVector(packed: string): Float32Array {
  return new Float32Array(new Uint8Array(Buffer.from(packed, "base64")).buffer);
}

export type WorkerReply =
  | { readonly type: "ready" }
  | { readonly type: "vector"; readonly id: number; readonly vector: string }
  | { readonly type: "failed"; readonly reason: string };
