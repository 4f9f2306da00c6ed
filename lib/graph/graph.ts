import * as z from "zod";
import { sourceSchema } from "@/lib/model/stage";

const citationSchema = z.object({
  type: z.enum(["memory", "message"]),
  ref: z.string().describe("The memory's key, or the message's id."),
});

export type Citation = z.infer<typeof citationSchema>;

export const nodeKindSchema = z.enum(["concept", "memory", "message", "agent", "reference"]);

export type NodeKind = z.infer<typeof nodeKindSchema>;

export const nodeSchema = z.object({
  id: z.string().describe("Such as concept:sqlite or memory:failed/sqlite."),
  kind: nodeKindSchema,
  label: z.string(),
  url: z.string().optional().describe("For a reference: where it leads."),
  degree: z.int().describe("How many edges it has in the whole room."),
  sources: z.array(citationSchema).describe("Where it was found; at most ten."),
});

export type GraphNode = z.infer<typeof nodeSchema>;

export const edgeSchema = z.object({
  from: z.string(),
  to: z.string(),
  relation: z.string().describe("Such as links_to, supersedes, mentions or chose."),
  sources: z.array(citationSchema).describe("Where it is stated; at most ten."),
  found_by: sourceSchema,
});

export type GraphEdge = z.infer<typeof edgeSchema>;

export const graphSchema = z.object({
  nodes: z.array(nodeSchema),
  edges: z.array(edgeSchema),
  total_nodes: z.int().describe("How many nodes there were before any were left out."),
  pending: z.int().describe("Memories and messages that the rules have yet to read."),
  source: sourceSchema.describe("`model` if a model found any of these edges."),
});

export type GraphView = z.infer<typeof graphSchema>;

/** A relation as words, to stand between two labels. */
export function relationInWords(relation: string): string {
  return relation.replaceAll("_", " ");
}
