import { ApiError, createClient } from "@/lib/transports/client/client";

/** Calls as a person, so that looking at the Hall never counts as a sighting. */
export const client = createClient({ baseUrl: "", identity: { door: "ui", isPerson: true } });

export function isRefusal(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.status === status;
}
