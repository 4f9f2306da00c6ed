import type { Settings } from "@/lib/config/settings";
import { describeFailure, type Failed } from "./describe-failure";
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

export function endpointOf({ base_url, model, api_key }: Settings["llm"]): Endpoint | undefined {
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
