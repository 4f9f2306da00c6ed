import type { Settings } from "@/lib/config/settings";
import { complete, endpointOf } from "./complete";

const PROMPT = { stage: "probe", system: "Answer in one word.", user: "Ready?", maxTokens: 16 };

/** A real completion, since a list of models proves neither the key nor the model's name. */
export async function probeEndpoint(
  settings: Settings["llm"],
  signal: AbortSignal,
): Promise<{ status: "unset" | "ok" | "failed"; detail: string }> {
  const endpoint = endpointOf(settings);
  if (!endpoint) {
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
