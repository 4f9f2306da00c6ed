import clsx from "clsx";
import type { ReactNode } from "react";
import { Avatar } from "@/components/ui/avatar";
import {
  branchName,
  type Clone,
  type Conflict,
  describeCheckout,
  placeName,
  type UnlandedTask,
} from "@/lib/modules/presence/contract";
import { count } from "@/lib/platform/text/format";
import { listOf } from "@/lib/platform/text/list-of";
import { StateBadge } from "./state-badge";
import { UnlandedList } from "./unlanded-list";

interface Props {
  readonly clone: Clone;
  readonly worktree: Clone["worktrees"][number];
  readonly conflicts: readonly Conflict[];
  readonly unlanded: readonly UnlandedTask[];
}

const DOTS = {
  base: "border-ink bg-ink",
  idle: "border-edge bg-card",
  working: "border-accent bg-card",
  conflict: "border-amber-solid bg-amber-solid",
  ready: "border-accent bg-accent",
};

export function BranchRow({ clone, worktree, conflicts, unlanded }: Props): ReactNode {
  const { path, branch, state, agents, task, files, uncommitted } = worktree;
  const standing = describeCheckout({ ...worktree, uncommitted: uncommitted.length });
  const rivals = (tried: boolean): string[] =>
    conflicts
      .filter((conflict) => conflict.tried === tried)
      .flatMap(({ sides }) => {
        const own = sides.find((side) => side.host === clone.host && side.worktree === path);
        return own
          ? sides.filter((side) => side !== own).map((side) => branchName(side.branch))
          : [];
      });
  const [conflicting, untried] = [rivals(true), rivals(false)];

  return (
    <li className="group relative grid gap-x-6 gap-y-1.5 py-3 pl-9 sm:grid-cols-[minmax(0,1fr)_minmax(0,1fr)]">
      <span
        aria-hidden
        className="absolute inset-y-0 left-1.5 border-l border-edge group-first:top-6 group-last:bottom-auto group-last:h-3"
      />
      {state !== "base" && (
        <span
          aria-hidden
          className="absolute top-2.5 left-1.5 h-3.5 w-3.5 rounded-bl-xl border-b border-l border-edge"
        />
      )}
      <span
        aria-hidden
        className={clsx(
          "absolute top-[1.15rem] size-2.5 rounded-full border-[1.5px]",
          DOTS[state],
          state === "base" ? "left-[1.5px]" : "left-4.5",
        )}
      />

      <div className="min-w-0">
        <p className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
          <span className="font-mono text-sm font-medium wrap-anywhere" title={path}>
            {branch ?? `${placeName(path)} (detached)`}
          </span>
          <StateBadge state={state} />
        </p>
        <p className="mt-0.5 text-xs text-faint" title={files.slice(0, 30).join("\n")}>
          {[files.length > 0 && count(files.length, "file"), standing].filter(Boolean).join(", ")}
        </p>
        {conflicting.length > 0 && (
          <p className="mt-0.5 text-xs wrap-anywhere text-amber">
            Conflicts with {listOf(conflicting)}
          </p>
        )}
        {untried.length > 0 && (
          <p className="mt-0.5 text-xs wrap-anywhere text-soft">
            Shares files with {listOf(untried)}, not tried by git
          </p>
        )}
      </div>

      <div className="min-w-0 text-sm">
        <p className="flex flex-wrap items-center gap-x-3 gap-y-1">
          {agents.map((agent) => (
            <span key={agent} className="flex min-w-0 items-center gap-1.5">
              <Avatar handle={agent} />
              <span className="truncate">{agent}</span>
            </span>
          ))}
          {agents.length === 0 && <span className="text-xs text-faint">No agent seen here</span>}
        </p>
        {task && <p className="mt-1 line-clamp-2 text-xs text-soft">{task}</p>}
        <UnlandedList tasks={unlanded} />
      </div>
    </li>
  );
}
