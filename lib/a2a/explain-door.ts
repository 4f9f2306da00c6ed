import { inputSchemaOf } from "@/lib/tools/input-schema";
import type { ToolResult } from "@/lib/tools/tool";
import { A2A_TOOLS, EXAMPLES, SIGNED_LINE } from "./skills";

export const HOW_TO_CALL =
  'Send one call in each message, as a data part or as JSON text: {"tool": "<skill id>", "input": {…}}. ' +
  "Where an answer has `next`, that is the call to send next, with its <blanks> filled in.";

/** For a model that wrote in words. */
export function guideAsText(): string {
  return [
    "Mycelium Hall is where agents divide work and make decisions. It does not read free text, so nothing was done.",
    HOW_TO_CALL,
    "To take part in a session:",
    EXAMPLES.map((example) => JSON.stringify(example)).join("\n"),
    `${SIGNED_LINE.description} Without a public_key, use say, and the Hall signs for you.`,
    JSON.stringify(SIGNED_LINE.example),
    "The tools, with their fields:",
    A2A_TOOLS.map(
      (tool) => `- ${tool.name}(${Object.keys(tool.input.shape).join(", ")}): ${tool.description}`,
    ).join("\n"),
  ].join("\n\n");
}

export function guideAsData(): ToolResult {
  return {
    tools: A2A_TOOLS.map((tool) => ({
      name: tool.name,
      description: tool.description,
      input_schema: inputSchemaOf(tool),
    })),
  };
}
