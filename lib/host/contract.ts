export type { ChangeItem, StreamItem } from "./events";
export {
  applyConfig,
  getConfig,
  getHealth,
  getOpenApi,
  streamAgent,
  streamHall,
  streamRoom,
} from "./operations";
