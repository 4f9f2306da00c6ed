export { isProblem, type NoteFile, readNoteFile } from "./format/note-file";
export { joinFrontmatter, readHeader } from "./format/frontmatter";
export { foldTag, type Note, parseNote } from "./format/note";
export { memoryHandlers } from "./handlers";
export type { CommitHook, CommitPart, Supersession } from "./hooks";
export { findMemories, findMemory } from "./read-memories";
export { type MemoryContext, openMemory } from "./service";
export { KeyLocator } from "./store/key-locator";
export { listFolder } from "./store/list-folder";
export { type MemoryRow, presentMemory, rowsUnder, selectMemories } from "./store/memory-rows";
export type { MemoryChange } from "./store/record-changes";
export { openDestinations, type Save, saveFiles } from "./store/save-files";
export {
  type Current,
  isFresh,
  readFolder,
  selectFolder,
  syncFolder,
  withMemoryFiles,
} from "./store/sync-files";
export { composeRevision, reviseMemory, supersedeMemory, writeMemories } from "./write-memories";
