import { type Hunk, readHunks } from "./read-hunks";
import { type Git, GitError } from "./run-git";

export interface ConflictedFile {
  readonly path: string;
  /** Git's word for it, such as `contents`, `binary` or `modify/delete`. */
  readonly kind: string;
  /** The functions, classes or headings that the hunks are in. */
  readonly symbols: string[];
  readonly hunks: Hunk[];
}

export interface Trial {
  /** The merged tree, with conflict markers in it. */
  readonly tree: string;
  readonly conflicts: readonly Unmerged[];
}

interface Unmerged {
  readonly path: string;
  readonly kind: string;
  /** Each side's version, where both have one. */
  readonly blobs?: readonly [string, string];
}

const MAX_DESCRIBED_FILES = 20;
const MAX_DESCRIBED_BYTES = 16 * 1024 * 1024;

/** Merges two commits with no worktree or index. The new objects go wherever `git` writes them. */
export async function tryMerge(git: Git, ours: string, theirs: string): Promise<Trial> {
  const { status, stdout, stderr } = await git.run([
    "merge-tree",
    "--write-tree",
    "-z",
    ours,
    theirs,
  ]);
  const [tree = "", ...records] = stdout.toString().split("\0");
  if (!tree || (status !== 0 && status !== 1))
    throw new GitError(`git merge-tree failed: ${stderr}`);
  if (status === 0) return { tree, conflicts: [] };

  const end = records.indexOf("");
  const stages = new Map<string, Record<string, string>>();
  for (const record of records.slice(0, end)) {
    const [, blob = "", stage = "", path = ""] = /^\d+ (\w+) (\d)\t(.*)$/s.exec(record) ?? [];
    stages.set(path, { ...stages.get(path), [stage]: blob });
  }

  const kinds = readKinds(records.slice(end + 1));
  // A conflict between folders can leave no file unmerged, and is named only by its message.
  const paths = [...(stages.size > 0 ? stages : kinds).keys()];
  const conflicts = paths.map((path): Unmerged => {
    const { 2: own, 3: other } = stages.get(path) ?? {};
    return {
      // Git moves a file that is in a folder's way to `path~commit`.
      path: path.replace(`~${ours}`, "").replace(`~${theirs}`, ""),
      kind: kinds.get(path) ?? "contents",
      blobs: own && other ? [own, other] : undefined,
    };
  });
  return { tree, conflicts };
}

/** Each message is a count, that many paths, a type and a sentence. */
function readKinds(records: readonly string[]): Map<string, string> {
  const kinds = new Map<string, string>();
  for (let at = 0; Number(records[at]) > 0; at += Number(records[at]) + 3) {
    const typeAt = at + 1 + Number(records[at]);
    const [, kind] = /^CONFLICT ?\((.+)\)/.exec(records[typeAt] ?? "") ?? [];
    for (const path of records.slice(at + 1, typeAt)) {
      if (kind && !kinds.has(path)) kinds.set(path, kind);
    }
  }
  return kinds;
}

/** Where in each file two commits conflict. Empty if they merge cleanly. */
export async function findConflicts(
  git: Git,
  ours: string,
  theirs: string,
): Promise<ConflictedFile[]> {
  const { tree, conflicts } = await tryMerge(git, ours, theirs);
  const texts = conflicts
    .filter(({ kind, blobs, path }) => blobs && kind !== "binary" && !path.includes("\n"))
    .slice(0, MAX_DESCRIBED_FILES);
  const contents = await readBlobs(
    git,
    texts.flatMap(({ path, blobs = [] }) => [`${tree}:${path}`, ...blobs]),
  );

  return conflicts.map((file) => {
    const at = texts.indexOf(file) * 3;
    const [merged, own, other] = at < 0 ? [] : contents.slice(at, at + 3);
    const hunks =
      other === undefined ? [] : readHunks(merged ?? "", [own ?? "", other], ours, file.path);
    const symbols = [...new Set(hunks.flatMap(({ symbol }) => symbol ?? []))];
    return { path: file.path, kind: file.kind, symbols, hunks };
  });
}

/** As many of them, from the first, as fit the limit. */
async function readBlobs(git: Git, names: readonly string[]): Promise<string[]> {
  if (names.length === 0) return [];
  const input = names.map((name) => `${name}\n`).join("");
  const { stdout } = await git.run(["cat-file", "--batch"], {
    input,
    maxBytes: MAX_DESCRIBED_BYTES,
  });

  const blobs: string[] = [];
  for (let at = 0, body = stdout.indexOf("\n") + 1; body > 0; body = stdout.indexOf("\n", at) + 1) {
    const [, size] = /^\w+ \w+ (\d+)\n$/.exec(stdout.toString("utf8", at, body)) ?? [];
    const end = body + Number(size ?? 0);
    if (end > stdout.length) break;
    blobs.push(stdout.toString("utf8", body, end));
    at = size === undefined ? end : end + 1;
  }
  return blobs;
}
