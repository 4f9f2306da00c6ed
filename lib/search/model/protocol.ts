export interface EmbedRequest {
  readonly id: number;
  readonly text: string;
  /** Goes ahead of the passages that are waiting. */
  readonly isUrgent: boolean;
}

export type WorkerReply =
  | { readonly type: "ready" }
  | { readonly type: "vector"; readonly id: number; readonly vector: Float32Array }
  | { readonly type: "failed"; readonly reason: string };
