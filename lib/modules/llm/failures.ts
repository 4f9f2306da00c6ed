import * as z from "zod";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { parseObject } from "@/lib/platform/text/parse-object";

/** `refused` and `nonsense` are about one prompt. The others pass with time or with a setting. */
export type Failure =
  "unset" | "budget" | "rate_limit" | "timeout" | "unavailable" | "refused" | "nonsense";

export interface Failed {
  readonly failure: Failure;
  /** Safe to log. */
  readonly detail: string;
  /** The endpoint's words on a refusal. They may quote the prompt, so they are never logged. */
  readonly reason?: string;
  readonly retryAfterMs?: number;
}

const DEFAULT_RETRY_MS = 5000;
const LONGEST_RETRY_MS = 60 * 60 * 1000;
const MAX_CAUSE_LENGTH = 300;

/** OpenAI reports an empty account as a 429, and Anthropic as a 400. */
const NO_CREDIT = /insufficient_quota|exceeded your current quota|credit balance is too low/i;
/** OpenRouter's 403 for a prompt that it will not pass on. */
const FLAGGED = /moderation|flagged|guardrail/i;

const responseSchema = z.object({
  statusCode: z.number(),
  responseHeaders: z.record(z.string(), z.string()).default({}),
  responseBody: z.string().default(""),
});

const errorSchema = z.union([
  z.object({
    message: z.string(),
    code: z.unknown().optional(),
    /** Where OpenRouter puts the words of the provider behind it. */
    metadata: z.object({ raw: z.string() }).optional().catch(undefined),
  }),
  z.string().transform((message) => ({ message, code: undefined, metadata: undefined })),
]);

const bodySchema = z.union([
  z.object({ error: errorSchema }).transform(({ error }) => error),
  z
    .object({ choices: z.tuple([z.object({ error: errorSchema })], z.unknown()) })
    .transform(({ choices }) => choices[0].error),
]);

/** What the SDK threw, as a failure that names its cause. */
export function describeError(error: unknown, apiKey: string | undefined): Failed {
  const response = responseSchema.safeParse(error).data;
  if (!response) {
    const cause = quote(errorMessage(error), apiKey);
    return { failure: "unavailable", detail: `The request failed (${cause}). Check LLM_BASE_URL.` };
  }

  const { statusCode: status, responseHeaders, responseBody } = response;
  const body = parseObject(responseBody);
  if (status < 300) {
    const detail = `The endpoint answered ${status}, but not with a completion. Check LLM_BASE_URL, which usually ends in /v1.`;
    return findErrorInside(body, apiKey) ?? { failure: "unavailable", detail };
  }

  const stated = bodySchema.safeParse(body).data;
  const cause = quote(stated ? wordsOf(stated) : errorMessage(error), apiKey);
  return describeStatus(status, cause, responseHeaders["retry-after"]);
}

/** A router has sent its 200 by the time that the provider fails, so the error is in the body. */
export function findErrorInside(body: unknown, apiKey: string | undefined): Failed | undefined {
  const stated = bodySchema.safeParse(body).data;
  if (!stated) return undefined;

  const status = z.int().min(400).max(599).catch(502).parse(stated.code);
  return describeStatus(status, quote(wordsOf(stated), apiKey));
}

function describeStatus(status: number, cause: string, retryAfter?: string): Failed {
  const answered = `The endpoint answered ${status} (${cause}).`;

  if (status === 402 || NO_CREDIT.test(cause)) {
    const advice = "The account or its key has run out of credit. Add some at the provider.";
    return { failure: "unavailable", detail: `${answered} ${advice}` };
  }
  if (status === 429 || (status === 503 && retryAfter)) {
    return { failure: "rate_limit", detail: answered, retryAfterMs: readRetryAfter(retryAfter) };
  }
  if ([400, 413, 422].includes(status) || (status === 403 && FLAGGED.test(cause))) {
    const detail = `The endpoint refused the request (${status}). If it refuses every one, "mycelium doctor" shows why.`;
    return { failure: "refused", detail, reason: answered };
  }
  return { failure: "unavailable", detail: `${answered} ${adviceOn(status)}` };
}

function adviceOn(status: number): string {
  if (status === 401 || status === 403) return "Check LLM_API_KEY.";
  if (status === 408 || status >= 500) return "The fault is at the endpoint, or its provider.";
  return "Check LLM_MODEL, and LLM_BASE_URL, which usually ends in /v1.";
}

function wordsOf({ message, metadata }: z.output<typeof errorSchema>): string {
  return metadata ? `${message}: ${metadata.raw}` : message;
}

/** One short line, without the key, which some endpoints repeat when they refuse it. */
function quote(text: string, apiKey: string | undefined): string {
  const safe = apiKey ? text.replaceAll(apiKey, "(hidden)") : text;
  return safe
    .replace(/[\s\p{Cc}]+/gu, " ")
    .slice(0, MAX_CAUSE_LENGTH)
    .toWellFormed();
}

/** The header holds either seconds or a date. */
function readRetryAfter(header = ""): number {
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? DEFAULT_RETRY_MS : Math.min(Math.max(ms, 0), LONGEST_RETRY_MS);
}
