export {
  type Found,
  foundNote,
  searchHall,
  type SearchKind,
  searchKindSchema,
  searchMemories,
  type SearchMode,
  searchModeSchema,
  type SearchResult,
} from "./operations";
