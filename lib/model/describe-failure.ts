import * as z from "zod";
import { errorMessage } from "@/lib/errors/system-error";

/** `refused` and `nonsense` are about one prompt. The others pass with time or with a setting. */
export type Failure =
  "unset" | "budget" | "rate_limit" | "timeout" | "unavailable" | "refused" | "nonsense";

export interface Failed {
  readonly failure: Failure;
  readonly detail: string;
  readonly retryAfterMs?: number;
}

const DEFAULT_RETRY_MS = 5000;
const LONGEST_RETRY_MS = 60 * 60 * 1000;
const MAX_CAUSE_LENGTH = 200;

const httpErrorSchema = z.object({
  statusCode: z.number(),
  responseHeaders: z.record(z.string(), z.string()).default({}),
});

export function describeFailure(error: unknown, apiKey: string | undefined): Failed {
  const message = errorMessage(error).replace(/[\s\p{Cc}]+/gu, " ");
  // Some endpoints quote the key that they refuse.
  const safe = apiKey ? message.replaceAll(apiKey, "(hidden)") : message;
  const cause = safe.slice(0, MAX_CAUSE_LENGTH).toWellFormed();
  const response = httpErrorSchema.safeParse(error).data;
  if (!response) {
    return { failure: "unavailable", detail: `The request failed (${cause}). Check LLM_BASE_URL.` };
  }

  const { statusCode: status, responseHeaders: headers } = response;
  const answered = `The endpoint answered ${status} (${cause}).`;
  if (status === 429 || (status === 503 && headers["retry-after"])) {
    const retryAfterMs = readRetryAfter(headers["retry-after"]);
    return { failure: "rate_limit", detail: answered, retryAfterMs };
  }
  if ([400, 413, 422].includes(status)) {
    // Its reason may quote the prompt, and this goes to the log.
    return { failure: "refused", detail: `The endpoint answered ${status}. Its own log says why.` };
  }
  return { failure: "unavailable", detail: `${answered} ${adviceOn(status)}` };
}

function adviceOn(status: number): string {
  if (status === 401 || status === 403) return "Check LLM_API_KEY.";
  if (status >= 500) return "Check the endpoint's own log.";
  return "Check LLM_MODEL, and LLM_BASE_URL, which usually ends in /v1.";
}

/** The header holds either seconds or a date. */
function readRetryAfter(header = ""): number {
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? DEFAULT_RETRY_MS : Math.min(Math.max(ms, 0), LONGEST_RETRY_MS);
}
