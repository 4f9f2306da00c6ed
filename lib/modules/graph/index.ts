export { findConcepts } from "./find-concepts";
export { graphHandlers } from "./handlers";
export { findPrecedents } from "./precedents/find-precedents";
export { type GraphContext, openGraph } from "./service";
