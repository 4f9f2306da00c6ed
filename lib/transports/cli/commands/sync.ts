import type { Command } from "commander";
import { CliError, EXIT } from "@/lib/agent-clients/errors";
import { printAside } from "@/lib/agent-clients/print";
import { someFiles } from "@/lib/git/merge";
import { nameOf, type Branch, type Repository } from "@/lib/git/repository";
import { isOnLocalBranch, requireIdleWorktree, sync } from "@/lib/git/sync";
import { getPlan, getTask, type Task } from "@/lib/modules/plan/contract";
import { listOf } from "@/lib/platform/text/list-of";
import { ApiError } from "@/lib/transports/client/client";
import { action, type Cli } from "../cli";
import { skipBaseConflictNotice, takeBaseConflict } from "../git/base-conflict";
import { findSide } from "../git/peek-at";
import { runForecast } from "../git/run-forecast";
import { openSite, orFailure, type Site, siteOf } from "../git/site";

type Finished = Pick<Task, "uid" | "state" | "branch" | "commit" | "landed">;

export function addTo(program: Command): void {
  program
    .command("sync [agent-or-task]")
    .description("merge in the base, and the finished work that your tasks come after")
    .action(action(run));
}

async function run(cli: Cli, name: string | undefined): Promise<void> {
  const site = siteOf(cli);
  const repository = await openSite(site);
  requireIdleWorktree(repository);
  skipBaseConflictNotice(cli);

  const wanted =
    name === undefined
      ? await findEarlierWork(cli, repository)
      : await findNamed(cli, site, repository, name);
  const branches = [...(repository.base ? [repository.base] : []), ...wanted];
  const synced = await sync(repository, branches);
  await takeBaseConflict(cli, await runForecast(site));

  const { merged, had, conflict } = synced;
  const untried = branches.length - merged.length - had.length - 1;
  cli.show(synced, [
    merged.length > 0 && `Merged ${listOf(merged)}.`,
    had.length > 0 && `Already up to date with ${listOf(had)}.`,
    conflict &&
      `${conflict.with} conflicts in ${someFiles(conflict.files)}. Resolve that, git add and git commit` +
        `${untried > 0 ? ", then sync again" : ""}; or go back with: git merge --abort`,
  ]);
  if (conflict) process.exitCode = EXIT.refused;
}

/** The commits of the done tasks that the caller's claimed tasks come after. */
async function findEarlierWork(cli: Cli, repository: Repository): Promise<Branch[]> {
  const room = cli.roomIfAny;
  const plan = room
    ? await orFailure((signal) => cli.client.call(getPlan, { room }, { signal }))
    : undefined;
  if (plan instanceof Error) printAside(`warning: ${plan.message} So only the base is merged.`);
  if (!plan || plan instanceof Error) return [];

  const after = new Set(
    plan.tasks.filter((task) => task.claimed_by === cli.handle).flatMap((task) => task.after),
  );
  const sources: Branch[] = [];
  for (const task of plan.tasks.filter(({ uid, state }) => after.has(uid) && state !== "dropped")) {
    // A task such as a decision is finished without any branch.
    if (task.landed || (task.done && !task.commit && !task.branch)) continue;
    const source = await sourceOf(repository, task);
    if (typeof source === "string") printAside(`warning: ${source}`);
    else sources.push(source);
  }
  return sources;
}

/** A task's commit, or all that an agent or a branch has committed. */
async function findNamed(
  cli: Cli,
  site: Site,
  repository: Repository,
  name: string,
): Promise<Branch[]> {
  const room = cli.roomIfAny;
  const task = room
    ? await orFailure((signal) => cli.client.call(getTask, { room, id: name }, { signal }))
    : undefined;
  if (task && !(task instanceof Error)) {
    const source = task.landed ? [] : await sourceOf(repository, task);
    if (typeof source === "string") throw new CliError(source);
    return [source].flat();
  }
  if (task instanceof ApiError && /^t-\w+$/.test(name) && !repository.branches.has(name))
    throw task;

  const side = await findSide(site, repository, name);
  if (typeof side === "string") return [{ name, commit: side }];
  const commit =
    repository.branches.get(side.branch ?? "") ??
    (await repository.git.in(side.path).text(["rev-parse", "HEAD"]));
  return [{ name: nameOf(side), commit }];
}

/** Where a task's work is, or why it cannot be merged. */
async function sourceOf(
  repository: Repository,
  { uid, state, branch, commit }: Finished,
): Promise<Branch | string> {
  if (state !== "done") return `${uid} is not done yet, so it was not merged.`;
  const wanted = commit ?? repository.branches.get(branch ?? "");
  if (!wanted) return `${uid} was finished without a commit, so there is nothing to merge.`;
  if (await isOnLocalBranch(repository, wanted)) return { name: uid, commit: wanted };
  return `No branch here has the commit of ${uid}, ${wanted.slice(0, 10)}, so it was not merged. Fetch it, or name its branch.`;
}
