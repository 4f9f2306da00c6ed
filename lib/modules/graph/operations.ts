import * as z from "zod";
import { defineOperation } from "@/lib/platform/operations/define";
import { roomField, singleLine } from "@/lib/platform/operations/fields";
import { graphSchema, nodeSchema } from "./graph";

const nodeField = singleLine(600).describe("A node's id or label, or a memory's key.");

export const getGraph = defineOperation({
  name: "get_graph",
  description: "Read a room's knowledge graph, whole or around one node.",
  method: "GET",
  path: "/api/rooms/{room}/graph",
  input: z.object({
    room: roomField,
    concept: nodeField.optional(),
    depth: z.int().min(0).max(6).default(1).describe("How many edges to follow from `concept`."),
    limit: z
      .int()
      .min(1)
      .max(20_000)
      .default(5000)
      .describe("The most nodes. The nearest and best connected are kept."),
  }),
  output: graphSchema,
  access: "member",
  mutates: false,
});

export const getGraphPath = defineOperation({
  name: "get_graph_path",
  description: "Find a shortest chain of relations between two nodes of the knowledge graph.",
  method: "GET",
  path: "/api/rooms/{room}/graph/path",
  input: z.object({ room: roomField, from: nodeField, to: nodeField }),
  output: graphSchema.extend({
    found: z.boolean().describe("If so, `nodes` and `edges` are in the order of the path."),
  }),
  access: "member",
  mutates: false,
});

export const queryGraph = defineOperation({
  name: "query_graph",
  description: "Find concepts by meaning, with their neighbourhood and its sources.",
  method: "POST",
  path: "/api/rooms/{room}/graph/query",
  input: z.object({
    room: roomField,
    intent: z
      .string()
      .trim()
      .min(1, "must not be empty")
      .max(10_000)
      .describe("What you want to know, in plain words."),
    limit: z.int().min(1).max(100).default(5).describe("The most matches."),
  }),
  output: graphSchema.extend({
    concepts: z
      .array(nodeSchema.extend({ score: z.number() }))
      .describe("The nodes that match, best first."),
    mode: z.enum(["hybrid", "keyword"]).describe("`keyword` without the embedding model."),
  }),
  access: "member",
  mutates: false,
});

export const rebuildGraph = defineOperation({
  name: "rebuild_graph",
  description: "Drop a room's knowledge graph and read its memories and messages again.",
  method: "POST",
  path: "/api/rooms/{room}/graph/rebuild",
  input: z.object({ room: roomField }),
  output: z.object({ nodes: z.int(), edges: z.int(), pending: graphSchema.shape.pending }),
  access: "member",
  mutates: "state",
});
