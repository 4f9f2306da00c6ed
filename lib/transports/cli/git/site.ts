import os from "node:os";
import { UsageError } from "@/lib/agent-clients/errors";
import { withProjectId } from "@/lib/agent-clients/state/project-id";
import { StateFile } from "@/lib/agent-clients/state/state-file";
import { findCheckout, worktreeOf } from "@/lib/git/find-workplace";
import { openRepository, type Repository } from "@/lib/git/repository";
import { listPresences, listProjects, type Projects } from "@/lib/modules/presence/contract";
import type { Environment } from "@/lib/platform/config/paths";
import type { Workplace } from "@/lib/platform/operations/caller";
import { ApiError, type Client, UnreachableError } from "@/lib/transports/client/client";
import type { Cli } from "../cli";

/** A worktree on this machine, and the Hall that it reports to. */
export interface Site {
  readonly env: Environment;
  readonly workplace: Workplace;
  readonly room?: string;
  /** Its calls are no sighting, and take no notices. */
  readonly hall: Client;
}

/** Git answers without the Hall, so a Hall that hangs must not hold it up for long. */
const PATIENCE_MS = 10_000;

export function siteOf({ env, workplace, roomIfAny, unnamedClient }: Cli): Site {
  return toSite({ env, workplace, room: roomIfAny, hall: unnamedClient });
}

export function toSite({
  workplace,
  ...rest
}: Omit<Site, "workplace"> & { workplace?: Workplace }): Site {
  if (!workplace) throw new UsageError("This is not a git project. Run it inside one.");
  return { ...rest, workplace: withProjectId(rest.env, workplace) };
}

/** How the Hall's routes name the site's clone. */
export function addressOf({ workplace }: Site): {
  root: string;
  host: string;
  project_id?: string;
} {
  return { root: workplace.root, host: os.hostname(), project_id: workplace.projectId };
}

/** A repository that is kept apart from its main checkout does not know where that is, so we note it. */
export async function openSite({ env, workplace }: Site): Promise<Repository> {
  const folder = worktreeOf(workplace);
  const memory = new StateFile<{ folder: string }>(env, "main-checkouts", [workplace.root]);
  const known = memory.read().folder;
  const checkout = findCheckout(folder);
  if (workplace.callerRoot && checkout?.gitDir === checkout?.commonDir && known !== folder) {
    await memory.write({ folder }).catch(() => {});
  }
  return openRepository(folder, env, known);
}

/** What the Hall knows of the project, or why it did not say. */
export function askHall(site: Site): Promise<Projects | Error> {
  const { root: brain, projectId: project_id } = site.workplace;
  return orFailure((signal) =>
    site.hall.call(listProjects, { brain, project_id, room: site.room }, { signal }),
  );
}

/** For a command that needs only git: an agent is seen all the same, and gets its notices. */
export async function callForNotices({ identity, client, workplace }: Cli): Promise<void> {
  if (identity.isPerson) return;
  await orFailure((signal) => client.call(listPresences, { brain: workplace?.root }, { signal }));
}

/** A call that may fail without failing the command. */
export async function orFailure<T>(call: (signal: AbortSignal) => Promise<T>): Promise<T | Error> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    return await call(signal);
  } catch (error) {
    if (error instanceof ApiError || error instanceof UnreachableError) return error;
    if (signal.aborted) return new Error("The Hall did not answer in time.");
    throw error;
  }
}

/** Where an agent last worked. What the Hall says counts only if git lists that worktree. */
export function findWorktreeOf(
  agent: string,
  { whereabouts }: Projects,
  { worktrees, base }: Repository,
): Repository["here"] {
  const place = whereabouts.find(
    ({ agent_id, host }) => agent_id === agent && (!host || host === os.hostname()),
  );
  const [seen, edited] = [place?.worktree, place?.edited_in].map((folder) =>
    worktrees.find(({ path }) => path.replaceAll("\\", "/") === folder),
  );
  // An agent may step into the base's checkout for a moment.
  return !seen || seen.branch === base?.name ? (edited ?? seen) : seen;
}
