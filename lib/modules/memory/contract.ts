export { decodeTarget, findLinks, followPath } from "./format/links";
export {
  type DeletedMemory,
  diffMemory,
  type HistoryEntry,
  listDeleted,
  listMemoryHistory,
  moveMemory,
  purgeHistory,
  restoreMemory,
} from "./history/operations";
export { findKeyFault, folderOf, keyField, keyOfFile, nameOf } from "./key";
export {
  authorOf,
  BY_HAND,
  describeSuccessor,
  historyPurged,
  indexProgress,
  memoryChanged,
  memoryOverwritten,
  memorySchema,
  memorySummarySchema,
  memorySuperseded,
  type MemorySummary,
  type MemoryView,
} from "./memory";
export {
  browseMemories,
  deleteMemory,
  getMemory,
  listMemories,
  type MemoryItem,
  type MemoryTree,
  prefixField,
  reindexRoom,
  resolveLinks,
  tagsField,
  writeMemories,
} from "./operations";
export { exportRoom, type ImportReport, importRoom, isShared } from "./sharing/operations";
