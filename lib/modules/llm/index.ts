export { llmHandlers } from "./handlers";
export { type LlmContext, openLlm, type Result } from "./language-model";
