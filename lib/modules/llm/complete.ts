import * as z from "zod";
import type { Settings } from "@/lib/platform/config/settings";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { estimateTokens, type Tokens } from "./usage";

export interface Endpoint {
  readonly baseUrl: string;
  readonly model: string;
  readonly apiKey?: string;
}

export interface Prompt {
  readonly stage: string;
  readonly system: string;
  readonly user: string;
  readonly maxTokens: number;
  /** A JSON Schema, which an endpoint that knows how holds the answer to. */
  readonly shape?: object;
}

export type Completion = { readonly text: string; readonly tokens: Tokens } | Failed;

/** Far more than any model reads or writes at once, so a larger count is the endpoint's mistake. */
const MAX_REPORTED_TOKENS = 10_000_000;

export function endpointOf({
  enabled,
  base_url,
  model,
  api_key,
}: Settings["llm"]): Endpoint | undefined {
  if (!enabled) return undefined;
  return base_url && model ? { baseUrl: base_url, model, apiKey: api_key } : undefined;
}

/** One request to the endpoint. It never throws. */
export async function complete(
  endpoint: Endpoint,
  { stage, system, user, maxTokens, shape }: Prompt,
  { deadline, signal }: { deadline: number; signal: AbortSignal },
): Promise<Completion> {
  // Loaded here, so that a Hall without a model never pays for them.
  const [{ generateText }, { createOpenAICompatible }] = await Promise.all([
    import("ai"),
    import("@ai-sdk/openai-compatible"),
  ]);
  const format = shape && { type: "json_schema", json_schema: { name: stage, schema: shape } };
  const provider = createOpenAICompatible({
    name: "mycelium",
    baseURL: endpoint.baseUrl,
    apiKey: endpoint.apiKey,
    headers: { "x-mycelium-stage": stage },
    transformRequestBody: (body) => ({ ...body, response_format: format }),
  });

  const giveUp = new AbortController();
  const abort = (): void => giveUp.abort();
  const timer = setTimeout(abort, signal.aborted ? 0 : deadline - Date.now());
  signal.addEventListener("abort", abort);
  try {
    const { text, usage } = await generateText({
      model: provider.chatModel(endpoint.model),
      system,
      prompt: user,
      maxOutputTokens: maxTokens,
      maxRetries: 0,
      abortSignal: giveUp.signal,
    });
    const input = countTokens(usage.inputTokens, system + user);
    return { text, tokens: { input, output: countTokens(usage.outputTokens, text) } };
  } catch (error) {
    if (!giveUp.signal.aborted) return describeFailure(error, endpoint.apiKey);
    return { failure: "timeout", detail: "The model did not answer within llm.timeout_s." };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

function countTokens(reported: number | undefined, text: string): number {
  const isCredible = reported !== undefined && reported > 0 && reported < MAX_REPORTED_TOKENS;
  return isCredible ? Math.ceil(reported) : estimateTokens(text);
}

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

function describeFailure(error: unknown, apiKey: string | undefined): Failed {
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

const PROMPT = { stage: "probe", system: "Answer in one word.", user: "Ready?", maxTokens: 16 };

/** A real completion, since a list of models proves neither the key nor the model's name. */
export async function probeEndpoint(
  settings: Settings["llm"],
  signal: AbortSignal,
): Promise<{ status: "unset" | "ok" | "failed"; detail: string }> {
  const endpoint = endpointOf(settings);
  if (!endpoint) {
    if (!settings.enabled) {
      return { status: "unset", detail: "llm.enabled is false, so every stage uses rules." };
    }
    if (!settings.base_url && !settings.model) {
      return { status: "unset", detail: "No language model is set, so every stage uses rules." };
    }
    const missing = settings.model ? "LLM_BASE_URL" : "LLM_MODEL";
    return { status: "failed", detail: `${missing} is not set, so the model is not used.` };
  }

  const startedAt = Date.now();
  const deadline = startedAt + settings.timeout_s * 1000;
  const completion = await complete(endpoint, PROMPT, { deadline, signal });
  if ("failure" in completion) return { status: "failed", detail: completion.detail };
  return { status: "ok", detail: `${endpoint.model} answered in ${Date.now() - startedAt} ms.` };
}
