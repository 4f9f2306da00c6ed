import type { Scratch } from "./scratch";

/** The paths that one side has changed since it left the base. */
export class Changes {
  readonly paths: ReadonlySet<string>;
  private readonly folders: ReadonlySet<string>;
  /** Folders that lost a file, and so may have been renamed. */
  private readonly vacated: ReadonlySet<string>;

  constructor(readonly files: readonly ChangedFile[]) {
    const deleted = files.filter(({ state }) => state === "deleted");
    this.paths = new Set(files.map(({ path }) => path));
    this.folders = new Set([...this.paths].flatMap(foldersAbove));
    this.vacated = new Set(deleted.flatMap(({ path }) => foldersAbove(path)));
  }

  sharedWith(other: Changes): string[] {
    return [...this.paths].filter((path) => other.paths.has(path));
  }

  /** Besides a shared path, a file can be where the other has a folder, or in one that it moved. */
  mayConflictWith(other: Changes): boolean {
    return this.sharedWith(other).length > 0 || this.disturbs(other) || other.disturbs(this);
  }

  private disturbs(other: Changes): boolean {
    return [...other.folders].some((folder) => this.paths.has(folder) || this.vacated.has(folder));
  }
}

export interface ChangedFile {
  readonly path: string;
  readonly state: string;
}

export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

export interface Divergence {
  readonly ahead: number;
  readonly behind: number;
  /** What each has committed since they parted. Empty if they have no history in common. */
  readonly own: readonly ChangedFile[];
  readonly ofBase: readonly ChangedFile[];
}

const NONE: Divergence = { ahead: 0, behind: 0, own: [], ofBase: [] };

export async function compareWithBase(
  scratch: Scratch,
  head: string | null | undefined,
  base: string | undefined,
): Promise<Divergence> {
  if (!head || !base || head === base) return NONE;

  const changedIn = async (range: string): Promise<ChangedFile[]> => {
    const { stdout } = await scratch.git.run([
      "diff",
      "--name-status",
      "--no-renames",
      "-z",
      range,
      "--",
    ]);
    return readNameStatus(stdout.toString());
  };
  return scratch.memo(["divergence", head, base], async () => {
    const [counts, own, ofBase] = await Promise.all([
      scratch.git.text(["rev-list", "--left-right", "--count", `${head}...${base}`, "--"]),
      changedIn(`${base}...${head}`),
      changedIn(`${head}...${base}`),
    ]);
    const [ahead = 0, behind = 0] = counts.split("\t").map(Number);
    return { ahead, behind, own, ofBase };
  });
}

/** The output of `git diff --name-status --no-renames -z`. */
export function readNameStatus(output: string): ChangedFile[] {
  return [...output.matchAll(/(\w)\0([^\0]+)\0/g)].map(([, letter, path = ""]) => ({
    path,
    state: letter === "D" ? "deleted" : letter === "A" ? "added" : "changed",
  }));
}
