import type { Settings } from "@/lib/platform/config/settings";
import { type Dialect, dialectFields } from "./dialect";
import { describeError, type Failed, findErrorInside } from "./failures";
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

export interface Answered {
  /** Without the model's thinking. */
  readonly text: string;
  /** It was stopped at the prompt's `maxTokens`. */
  readonly isCutOff: boolean;
  readonly tokens: Tokens;
}

export type Completion = Answered | Failed;

export interface Patience {
  readonly deadline: number;
  readonly signal: AbortSignal;
}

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
  dialect: Dialect,
  prompt: Prompt,
  { deadline, signal }: Patience,
): Promise<Completion> {
  // Loaded here, so that a Hall without a model never pays for them.
  const [{ generateText }, { createOpenAICompatible }] = await Promise.all([
    import("ai"),
    import("@ai-sdk/openai-compatible"),
  ]);

  const { stage, system, user } = prompt;
  const provider = createOpenAICompatible({
    name: "mycelium",
    baseURL: endpoint.baseUrl,
    apiKey: endpoint.apiKey,
    headers: { "x-mycelium-stage": stage },
    transformRequestBody: (body) => ({ ...body, ...dialectFields(dialect, prompt) }),
  });

  const giveUp = new AbortController();
  const abort = (): void => giveUp.abort();
  const timer = setTimeout(abort, signal.aborted ? 0 : deadline - Date.now());
  signal.addEventListener("abort", abort);

  try {
    const { text, usage, finishReason, response } = await generateText({
      model: provider.chatModel(endpoint.model),
      system,
      prompt: user,
      maxRetries: 0,
      abortSignal: giveUp.signal,
    });

    return (
      findErrorInside(response.body, endpoint.apiKey) ?? {
        text: withoutThinking(text),
        isCutOff: finishReason === "length",
        tokens: {
          input: countTokens(usage.inputTokens, system + user),
          output: countTokens(usage.outputTokens, text),
        },
      }
    );
  } catch (error) {
    if (!giveUp.signal.aborted) return describeError(error, endpoint.apiKey);
    return { failure: "timeout", detail: "The model did not answer within llm.timeout_s." };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

/** Some servers leave the thinking in the text, and a model that was cut off never closes it. */
function withoutThinking(text: string): string {
  const answer = text.split("</think>").at(-1)?.trim() ?? "";
  return answer.startsWith("<think>") ? "" : answer;
}

function countTokens(reported: number | undefined, text: string): number {
  const isCredible = reported !== undefined && reported > 0 && reported < MAX_REPORTED_TOKENS;
  return isCredible ? Math.ceil(reported) : estimateTokens(text);
}
