import type { ReactNode } from "react";
import { useIsOwner } from "@/components/hooks/use-login";
import { useOperation } from "@/components/hooks/use-operation";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { formatSpan } from "@/components/ui/wording";
import {
  type BranchState,
  type Clone,
  forgetClone,
  type Projects,
} from "@/lib/modules/presence/contract";
import { listOf } from "@/lib/platform/text/list-of";
import { BranchRow } from "./branch-row";
import { ConflictNotice } from "./conflict-notice";
import { UnlandedList } from "./unlanded-list";

const ORDER: readonly BranchState[] = ["base", "ready", "conflict", "working", "idle"];

/** With more conflicts than this, their lines start folded. */
const FEW = 3;

export function CloneSection({
  clone,
  projects,
  now,
}: {
  clone: Clone;
  projects: Projects;
  now: number;
}): ReactNode {
  const isOwner = useIsOwner();
  const forget = useOperation(forgetClone);

  const worktrees = clone.worktrees.toSorted(
    (a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state),
  );
  const conflicts = projects.conflicts.filter(
    ({ brain_root, sides }) => brain_root === clone.root && sides[0]?.host === clone.host,
  );
  const unlanded = projects.unlanded.filter(
    ({ room }) => clone.room === null || room === clone.room,
  );
  const elsewhere = unlanded.filter(
    (task) => clone.room !== null && !worktrees.some(({ branch }) => branch === task.branch),
  );
  const [lander, ...waiting] = clone.landing;

  return (
    <Section
      title={clone.name}
      aside={
        <p className="flex items-center gap-2 text-xs text-faint">
          <span className="wrap-anywhere">
            {clone.root} on {clone.host}, checked {formatSpan(now - clone.reported_ms)} ago
          </span>
          {isOwner && (
            <Button
              tone="quiet"
              size="small"
              title="Until its next forecast"
              isBusy={forget.isPending}
              onClick={() => forget.mutate({ id: clone.id })}
            >
              Forget
            </Button>
          )}
        </p>
      }
    >
      <ErrorNotice error={forget.error} className="mb-2.5" />
      <div className="card mb-2.5 px-4 py-1">
        <p role="status" className="text-sm text-accent not-empty:pt-3">
          {lander &&
            `${lander} is landing.${waiting.length > 0 ? ` Next: ${listOf(waiting)}.` : ""}`}
        </p>
        <ul aria-label="Branches">
          {worktrees.map((worktree) => (
            <BranchRow
              key={worktree.path}
              clone={clone}
              worktree={worktree}
              conflicts={projects.conflicts}
              unlanded={unlanded.filter(
                ({ branch }) => branch !== null && branch === worktree.branch,
              )}
            />
          ))}
        </ul>
        {elsewhere.length > 0 && (
          <div className="border-t border-line pt-2 pb-3">
            <UnlandedList tasks={elsewhere} showsBranch />
          </div>
        )}
      </div>

      {conflicts.map((conflict) => (
        <ConflictNotice
          key={conflict.id}
          conflict={conflict}
          now={now}
          isOpen={conflicts.length <= FEW}
        />
      ))}
    </Section>
  );
}
