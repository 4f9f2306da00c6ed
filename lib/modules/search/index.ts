export { searchHandlers } from "./handlers";
export type { Findable, SearchSource, Wanted } from "./rank-items";
export { indexWords, postingsOfTerm, queryTerms } from "./postings";
export { searchRoom } from "./search-room";
export { openSearch, type SearchContext } from "./service";
export { isNamedIn, STOP_WORDS, termsOf } from "./tokenize";
