/** Features that were each written against one commit, and which pairs of them conflict. */
export interface Task {
  readonly name: string;
  /** Makes a repository in this new folder, with that commit on `main`. */
  makeBase(folder: string): void;
  /** The patch of each feature, by its number. */
  readonly patches: ReadonlyMap<number, string>;
  readonly pairs: readonly Pair[];
  readonly remark?: string;
}

export interface Pair {
  readonly features: readonly [number, number];
  readonly conflicts: boolean;
}
