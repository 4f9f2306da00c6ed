/** One of a client's files, and our part in it. */
export interface SettingFile {
  /** From the top of a worktree. */
  readonly path: string;
  /** The text with our part present and current. A missing file is the empty text. */
  add(text: string): string;
  /** The text without our part. A file left empty is deleted. */
  remove(text: string): string;
}
