"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { operationQuery } from "@/components/data/operation-query";
import { useFromNow } from "@/components/hooks/use-now";
import { PageTitle } from "@/components/shell/page-title";
import { Command } from "@/components/ui/command";
import { Empty, Loaded } from "@/components/ui/loaded";
import { listProjects } from "@/lib/modules/presence/contract";
import { CloneSection } from "./clone-section";

export function BranchesPage(): ReactNode {
  // A forecast that finds nothing new, and a turn that lapses, are not on the stream.
  const query = useQuery({ ...operationQuery(listProjects, {}), refetchInterval: 5000 });
  const sinceRead = useFromNow((now) => Math.max(0, now - query.dataUpdatedAt));

  return (
    <div className="grid grid-cols-1 gap-9 pt-4">
      <PageTitle>Branches</PageTitle>
      <header>
        <h1 className="font-serif text-4xl font-semibold">Branches</h1>
        <p className="mt-1 text-sm text-soft">
          Who holds each worktree, what git cannot merge, and what is ready to land. Uncommitted
          work counts.
        </p>
      </header>

      <Loaded query={query} what="the branches">
        {(projects) =>
          projects.clones.length === 0 ? (
            <div className="grid max-w-xl gap-2.5">
              <Empty>
                No project has reported its branches. A connected agent’s next edit will, or run
                this in one.
              </Empty>
              <Command>mycelium forecast</Command>
            </div>
          ) : (
            projects.clones.map((clone) => (
              <CloneSection
                key={clone.id}
                clone={clone}
                projects={projects}
                now={projects.now_ms + sinceRead}
              />
            ))
          )
        }
      </Loaded>
    </div>
  );
}
