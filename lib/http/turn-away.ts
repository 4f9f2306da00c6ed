import type { ServerResponse } from "node:http";
import { toHallError } from "@/lib/errors/to-hall-error";
import { API_HEADERS } from "./serve-operation";

/** Refuses a request that no route has answered. */
export function turnAway(response: ServerResponse, error: unknown): void {
  const { status, body } = toHallError(error);
  response.writeHead(status, { ...API_HEADERS, "content-type": "application/json" });
  response.end(JSON.stringify(body));
}
