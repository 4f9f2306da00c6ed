export {
  type Citation,
  describeEdges,
  graphChanged,
  type GraphEdge,
  type GraphNode,
  type GraphView,
  nameOf,
  type NodeKind,
  nodeKindSchema,
  relationInWords,
} from "./graph";
export { getGraph, getGraphPath, queryGraph, rebuildGraph } from "./operations";
export {
  type Choice,
  describePrecedent,
  type Issue,
  type Precedent,
  precedentSchema,
} from "./precedents/precedent";
