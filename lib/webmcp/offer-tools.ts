import { errorMessage } from "@/lib/errors/system-error";
import { inputSchemaOf } from "@/lib/tools/input-schema";
import { runTool } from "@/lib/tools/run-tool";
import type { Tool, ToolResult } from "@/lib/tools/tool";
import type { BrowserTool, ModelContext } from "./model-context";
import { nodeTools } from "./node-tools";
import { openTabDoor, type Place } from "./tab-door";

export interface PageTool extends Tool {
  /** For a tool whose answer, unless it is a refusal, is bare text. */
  asText?(result: ToolResult): string;
}

export interface Offer {
  readonly verbs: readonly PageTool[];
  readonly place: Place;
  /** The tools drop when this fires. */
  readonly signal: AbortSignal;
  readonly onCall: (tool: Tool, result: ToolResult) => void;
}

/** Registers a page's tools, and resolves to those that the browser took. */
export async function offerTools(context: ModelContext, offer: Offer): Promise<Tool[]> {
  const registered = new Set<Tool>();
  const listRegistered = (): Tool[] => tools.filter((tool) => registered.has(tool));
  const tools = [...nodeTools(listRegistered), ...offer.verbs];

  await Promise.all(
    tools.map(async (tool) => {
      registered.add(tool);
      try {
        await context.registerTool(toBrowserTool(tool, offer), { signal: offer.signal });
      } catch (error) {
        registered.delete(tool);
        // Leaving the page, or React's strict mode, aborts a registration that is under way.
        if (!offer.signal.aborted)
          console.warn(`The browser refused the tool ${tool.name}.`, error);
      }
    }),
  );
  return listRegistered();
}

function toBrowserTool(tool: PageTool, { place, onCall }: Offer): BrowserTool {
  const reads = tool.effect === "reads";
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchemaOf(tool),
    annotations: {
      readOnlyHint: reads,
      idempotentHint: reads,
      destructiveHint: tool.effect === "overwrites",
      consequentialHint: tool.effect === "overwrites",
      untrustedContentHint: !tool.isOwnText,
    },
    async execute(input) {
      // The browser loses the message of anything thrown.
      const result = await runTool(tool, input, (onNotice) => openTabDoor(place, onNotice)).catch(
        (error) => ({ error: { code: "internal", detail: errorMessage(error) } }),
      );
      onCall(tool, result);
      return tool.asText && !("error" in result) ? tool.asText(result) : result;
    },
  };
}
