export { type NodeContext, nodeHandlers } from "./handlers";
