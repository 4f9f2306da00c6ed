import { compareWithBase } from "@/lib/git/changes";
import { findLanded } from "@/lib/git/find-landed";
import {
  type Conflict,
  type Forecast,
  forecast,
  withoutLines,
  type WorktreeState,
} from "@/lib/git/forecast";
import type { Repository } from "@/lib/git/repository";
import { withScratch } from "@/lib/git/scratch";
import { type Projects, REPORT_LIMITS, reportForecast } from "@/lib/modules/presence/contract";
import type { InputOf } from "@/lib/platform/operations/define";
import { addressOf, askHall, openSite, orFailure, type Site } from "./site";

type Report = InputOf<typeof reportForecast>;

type WorktreeView = Omit<WorktreeState, "underWay"> & { under_way: WorktreeState["underWay"] };

export interface ForecastView {
  readonly base: string | null;
  /** The caller's worktree. */
  readonly here: string | null;
  readonly worktrees: (WorktreeView & { agents: string[] })[];
  readonly conflicts: Conflict[];
  /** Files that other clones change too, which git cannot try. */
  readonly other_clones: Projects["conflicts"];
  readonly warnings: string[];
}

/** Well within what the Hall takes in one request. */
const MAX_BYTES_OF_LINES = 1024 * 1024;

/** Forecasts a clone and reports to the Hall, if that can be reached. */
export async function runForecast(site: Site, asking = askHall(site)): Promise<ForecastView> {
  const observedMs = Date.now();
  const repository = await openSite(site);

  const [found, answer] = await withScratch(repository, async (scratch) => {
    const [result, known] = await Promise.all([forecast(repository, scratch), asking]);
    if (known instanceof Error) return [result, known] as const;

    const { base, pushedBase } = repository;
    const [commits, unpushed] = await Promise.all([
      findLanded(
        repository,
        scratch,
        known.unlanded.flatMap(({ commit }) => commit ?? []),
      ),
      compareWithBase(scratch, base?.commit, pushedBase),
    ]);
    const report: Report = {
      ...addressOf(site),
      ...toReport(result, maySendLines(repository, known)),
      room: site.room,
      observed_ms: observedMs,
      unpushed: toPaths(unpushed.own.map(({ path }) => path)),
      commits: commits.filter(({ commit, landed }) =>
        known.unlanded.some((task) => task.commit === commit && task.landed !== landed),
      ),
    };
    return [
      result,
      await orFailure((signal) => site.hall.call(reportForecast, report, { signal })),
    ] as const;
  });

  const { root, host } = addressOf(site);
  const { clones = [], conflicts = [] } = answer instanceof Error ? {} : answer;
  const own = clones.find(
    (clone) => clone.host === host && clone.root === root.replaceAll("\\", "/"),
  );
  const isOwn = (side: { host: string; worktree: string | null }): boolean =>
    side.host === host &&
    Boolean(own?.worktrees.some(({ path }) => path === side.worktree || !side.worktree));

  return {
    base: found.base,
    here: repository.here?.path ?? null,
    worktrees: found.worktrees.map((worktree) => ({
      ...toView(worktree),
      agents:
        own?.worktrees.find(({ path }) => path === worktree.path.replaceAll("\\", "/"))?.agents ??
        [],
    })),
    conflicts: found.conflicts,
    other_clones: conflicts.filter(({ sides }) => sides.filter(isOwn).length === 1),
    warnings: [
      ...found.warnings,
      ...(answer instanceof Error ? [`Not reported. ${answer.message}`] : []),
    ],
  };
}

/** A Hall that asks for tokens is read by other people, so there the repository's owner must opt in. */
function maySendLines({ config }: Repository, known: Projects): boolean {
  const setting = config.get("mycelium.sharelines");
  return setting === undefined ? !known.asks_tokens : /^(true|yes|on|1|)$/i.test(setting);
}

function toView({ underWay, ...worktree }: WorktreeState): WorktreeView {
  return { ...worktree, under_way: underWay };
}

function toReport(
  { base, worktrees, conflicts }: Forecast,
  withLines: boolean,
): Pick<Report, "base" | "worktrees" | "conflicts"> {
  const keepsLines = withLines && JSON.stringify(conflicts).length <= MAX_BYTES_OF_LINES;
  return {
    base,
    worktrees: worktrees.slice(0, REPORT_LIMITS.worktrees).map((worktree) => ({
      ...toView(worktree),
      path: toLine(worktree.path),
      files: toPaths(worktree.files),
      uncommitted: toPaths(worktree.uncommitted),
    })),
    conflicts: conflicts.slice(0, REPORT_LIMITS.conflicts).map((conflict) => ({
      ...conflict,
      files: conflict.files
        .slice(0, REPORT_LIMITS.conflictedFiles)
        .map((file) => ({ ...(keepsLines ? file : withoutLines(file)), path: toLine(file.path) })),
    })),
  };
}

function toPaths(paths: readonly string[]): string[] {
  return paths.slice(0, REPORT_LIMITS.files).map(toLine);
}

/** A file may have any name, and one that the Hall refused would cost the whole report. */
function toLine(path: string): string {
  return path
    .slice(-1024)
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]|^\s+$/gu, "\uFFFD")
    .toWellFormed();
}
