import type { InputSchema } from "@/lib/tools/input-schema";

export interface BrowserTool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: InputSchema;
  readonly annotations: Readonly<Record<string, boolean>>;
  execute(input: unknown): Promise<object | string>;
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
