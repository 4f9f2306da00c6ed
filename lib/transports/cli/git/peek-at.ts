import { CliError } from "@/lib/agent-clients/errors";
import { someFiles } from "@/lib/git/merge";
import { type Peek, peek } from "@/lib/git/peek";
import { nameOf, type Repository, type Worktree } from "@/lib/git/repository";
import { withScratch } from "@/lib/git/scratch";
import { branchName } from "@/lib/modules/presence/contract";
import { askHall, findWorktreeOf, openSite, type Site } from "./site";

export interface PeekView extends Peek {
  readonly branch: string;
  readonly worktree: string | null;
}

export const PEEK_TOKENS = 2000;
const BYTES_PER_TOKEN = 4;

/** @param paths From the top of the worktree. */
export async function peekAt(
  site: Site,
  name: string,
  paths: readonly string[],
  tokens = PEEK_TOKENS,
): Promise<PeekView> {
  const repository = await openSite(site);
  const side = await findSide(site, repository, name);
  const options = { paths, maxBytes: Math.floor(tokens * BYTES_PER_TOKEN) };
  const seen = await withScratch(repository, (scratch) => peek(repository, scratch, side, options));
  return typeof side === "string"
    ? { branch: name, worktree: null, ...seen }
    : { branch: nameOf(side), worktree: side.path, ...seen };
}

/** The worktree of an agent or a branch, or the commit of a branch that has none. */
export async function findSide(
  site: Site,
  repository: Repository,
  name: string,
): Promise<Worktree | string> {
  const { worktrees, branches, base } = repository;
  const known = await askHall(site);
  const side =
    (known instanceof Error ? undefined : findWorktreeOf(name, known, repository)) ??
    worktrees.find(({ branch }) => branch === name) ??
    branches.get(name) ??
    worktrees.find(({ path }) => path === name || branchName(path) === name) ??
    (name === base?.name ? base.commit : undefined);
  if (side) return side;

  const reason = known instanceof Error ? ` ${known.message} So agents are not known by name.` : "";
  const isElsewhere =
    !(known instanceof Error) &&
    known.clones.some((clone) => clone.worktrees.some(({ agents }) => agents.includes(name)));
  throw new CliError(
    isElsewhere
      ? `${name} works in another clone, which git cannot read from here. Ask them in the room.`
      : `No agent or branch here is called ${name}.${reason} The worktrees are on: ${someFiles(worktrees.map(nameOf))}.`,
  );
}

/** The files whose patches did not fit. */
export function describeRest({ files }: Peek): string | undefined {
  const rest = files.filter(({ shown }) => shown !== "all").map(({ path }) => path);
  return rest.length > 0 ? `Not shown in full: ${someFiles(rest, 20)}.` : undefined;
}
