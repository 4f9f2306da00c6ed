export { folderOf, keyField, keyOfFile, nameOf } from "./key";
export {
  authorOf,
  BY_HAND,
  indexProgress,
  memoryChanged,
  memorySchema,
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
  tagsField,
  writeMemories,
} from "./operations";
