export { searchMemories, type SearchMode, searchModeSchema, type SearchResult } from "./operations";
