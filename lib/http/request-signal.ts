export interface RequestSignal {
  readonly signal: AbortSignal;
  /** Fires the signal and lets go of it. Call it when the answer is complete. */
  readonly release: () => void;
}

/**
 * Fires when the caller leaves or the Hall closes. `AbortSignal.any` would do, but on Node 20
 * it leaks a little on the long-lived signal for every request.
 */
export function signalFor(request: Request, closing: AbortSignal): RequestSignal {
  const controller = new AbortController();
  const release = (): void => {
    closing.removeEventListener("abort", release);
    request.signal.removeEventListener("abort", release);
    controller.abort("ended");
  };
  closing.addEventListener("abort", release);
  request.signal.addEventListener("abort", release);
  if (closing.aborted || request.signal.aborted) release();
  return { signal: controller.signal, release };
}
