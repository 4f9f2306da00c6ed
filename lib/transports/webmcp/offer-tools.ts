import * as z from "zod";
import { PROTOCOL } from "@/lib/modules/node/contract";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { type InputSchema, inputSchemaOf } from "@/lib/transports/tools/input-schema";
import { runTool } from "@/lib/transports/tools/run-tool";
import {
  defineTool,
  type OpenToolClient,
  type Tool,
  type ToolResult,
} from "@/lib/transports/tools/tool";
import { readMembership } from "./tab-alliance";
import { openTabClient, type Place } from "./tab-client";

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
      // The node protocol marks every write so, where MCP keeps the hint for what replaces or ends.
      destructiveHint: !reads,
      consequentialHint: tool.effect === "overwrites",
      untrustedContentHint: !tool.isOwnText,
    },
    async execute(input, { signal } = {}) {
      const openClient: OpenToolClient = (onNotice) => {
        signal?.throwIfAborted();
        return openTabClient(place, onNotice, signal);
      };
      // The browser loses the message of anything thrown.
      const result = await runTool(tool, input, openClient).catch((error) => ({
        error: signal?.aborted
          ? { code: "cancelled", detail: "The call was cancelled." }
          : { code: "internal", detail: errorMessage(error) },
      }));

      onCall(tool, result);
      return tool.asText && !("error" in result) ? tool.asText(result) : result;
    },
  };
}

export interface BrowserTool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: InputSchema;
  readonly annotations: Readonly<Record<string, boolean>>;
  /** `signal` cancels this one call. Earlier drafts pass none. */
  execute(input: unknown, options?: { signal?: AbortSignal }): Promise<object | string>;
}

export interface ModelContext {
  registerTool(tool: BrowserTool, options: { signal: AbortSignal }): Promise<void> | void;
}

type Holder = { modelContext?: Partial<ModelContext> };

/** The browser's WebMCP registry, if it has one. Earlier drafts kept it on `navigator`. */
export function findModelContext(): ModelContext | undefined {
  const context = (document as Holder).modelContext ?? (navigator as Holder).modelContext;
  return context?.registerTool ? (context as ModelContext) : undefined;
}

/** The two tools that every page has, over whichever are `registered` at the time of the call. */
function nodeTools(registered: () => readonly Tool[]): Tool[] {
  return [
    defineTool({
      name: "describe_node",
      description: "Say what this app is for, and name the tools that this page offers.",
      input: z.object({}),
      effect: "reads",
      isOwnText: true,
      run: async () => ({
        protocol: PROTOCOL,
        alliance: readMembership()?.id ?? null,
        app: "Mycelium Hall",
        purpose: "Shared memory, one plan and mediated decisions for a team of agents and people.",
        origin: location.origin,
        tools: registered().map((tool) => tool.name),
      }),
    }),
    defineTool({
      name: "list_capabilities",
      description: "List the tools that this page offers now, with what each does.",
      input: z.object({}),
      effect: "reads",
      isOwnText: true,
      run: async () => ({
        tools: registered().map(({ name, description }) => ({ name, description })),
      }),
    }),
  ];
}
