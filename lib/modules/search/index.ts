export { searchHandlers } from "./handlers";
export { countTerms, replacePostings } from "./postings";
export type { Findable, SearchSource, Wanted } from "./rank-items";
export { searchRoom } from "./search-room";
export { openSearch, type SearchContext } from "./service";
export { isNamedIn, STOP_WORDS, termsOf } from "./tokenize";
