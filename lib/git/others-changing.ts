import type { Environment } from "@/lib/platform/config/paths";
import { peek } from "./peek";
import { openRepository } from "./repository";
import { withScratch } from "./scratch";

export interface OthersChange {
  readonly worktree: string;
  readonly branch: string | null;
  readonly diff: string;
}

const MAX_BYTES = 2000;

/** What the other worktrees of a folder's clone have done to a file, named from its top. */
export async function othersChanging(
  env: Environment,
  folder: string,
  file: string,
): Promise<OthersChange[]> {
  const repository = await openRepository(folder, env);
  const others = repository.worktrees.filter((worktree) => worktree !== repository.here);
  const options = { paths: [file], maxBytes: MAX_BYTES };

  const peeks = await withScratch(repository, (scratch) =>
    Promise.allSettled(others.map((other) => peek(repository, scratch, other, options))),
  );
  return others.flatMap(({ path, branch }, index) => {
    const result = peeks[index];
    const diff = result?.status === "fulfilled" && result.value.diff;
    return diff ? { worktree: path, branch, diff } : [];
  });
}

/** What a folder's own worktree has done to a file, which the base has not. */
export async function changedHere(env: Environment, folder: string, file: string): Promise<string> {
  const repository = await openRepository(folder, env);
  const { here } = repository;
  if (!here) return "";
  const options = { paths: [file], maxBytes: MAX_BYTES };
  return (await withScratch(repository, (scratch) => peek(repository, scratch, here, options)))
    .diff;
}
