/** Work that goes on between requests, for as long as the Hall is open. */
export interface Service {
  /** Runs before the first request, so anything slow carries on in the background. */
  start(): Promise<void>;
  /** Resolves once nothing of the service will touch the database again. */
  stop(): Promise<void>;
}
