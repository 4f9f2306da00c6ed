import * as z from "zod";
import { sourceSchema } from "@/lib/modules/llm/contract";
import { defineEvent } from "@/lib/platform/events";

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

const edgeSchema = z.object({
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

/** Each edge as a sentence, with where it is stated. */
export function describeEdges(nodes: readonly GraphNode[], edges: readonly GraphEdge[]): string[] {
  const names = new Map(nodes.map((node) => [node.id, nameOf(node)]));
  return edges.map(({ from, relation, to, sources }) => {
    const sentence = `${names.get(from)} ${relationInWords(relation)} ${names.get(to)}`;
    const others = sources.filter(({ type, ref }) => ![from, to].includes(`${type}:${ref}`));
    if (others.length < sources.length) return sentence;
    return `${sentence} (${others.map(({ type, ref }) => (type === "memory" ? ref : type)).join(", ")})`;
  });
}

/** A memory goes by its key, with which it can be read. */
export function nameOf({ id, kind, label }: GraphNode): string {
  if (kind === "memory") return id.slice("memory:".length);
  return kind === "message" ? `"${label}"` : label;
}

export const graphChanged = defineEvent("graph_changed", { room_name: z.string() });
