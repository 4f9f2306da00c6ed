import * as z from "zod";
import { PROTOCOL } from "@/lib/node/protocol";
import { defineTool, type Tool } from "@/lib/tools/tool";
import { readMembership } from "./tab-alliance";

/** The two tools that every page has, over whichever are `registered` at the time of the call. */
export function nodeTools(registered: () => readonly Tool[]): Tool[] {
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
