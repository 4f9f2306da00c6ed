import * as z from "zod";
import { describeEdges, nameOf, queryGraph } from "@/lib/modules/graph/contract";
import { nextOffset, offsetField, PAGE_SIZE, whoAndWhere } from "./fields";
import { defineTool } from "./tool";

export const graph = defineTool({
  name: "graph",
  description: "How a subject connects in the room: what cites, replaces, chose or rejected it.",
  input: z.object({ room: whoAndWhere.room, intent: z.string(), offset: offsetField }),
  effect: "reads",
  async run(context, { intent, offset = 0 }) {
    const room = await context.room();
    const { concepts, nodes, edges } = await context.call(queryGraph, { room, intent });
    const matched = new Set(concepts.map(({ id }) => id));
    const relevant = edges.filter(({ from, to }) => matched.has(from) || matched.has(to));
    const page = relevant.slice(offset, offset + 2 * PAGE_SIZE);
    return {
      matches: concepts.map(nameOf),
      relations: describeEdges(nodes, page),
      ...nextOffset(offset, page.length, relevant.length),
    };
  },
});
