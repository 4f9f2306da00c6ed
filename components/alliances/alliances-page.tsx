"use client";

import type { ReactNode } from "react";
import { useIsOwner } from "@/components/hooks/use-login";
import { PageTitle } from "@/components/shell/page-title";
import { Empty, Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/section";
import { AllianceCard } from "./alliance-card";
import { CheckIn } from "./check-in";
import { NewAllianceButton } from "./new-alliance";
import { Pool } from "./pool";
import { useAlliances, useMembership } from "./use-alliances";

export function AlliancesPage(): ReactNode {
  const query = useAlliances();
  const joinedId = useMembership()?.id;
  const isOwner = useIsOwner();

  return (
    <div className="mx-auto grid max-w-5xl grid-cols-1 gap-9 pt-4">
      <PageTitle>Alliances</PageTitle>
      <div>
        <h1 className="display text-5xl">Alliances</h1>
        <p className="mt-2 max-w-2xl text-soft">
          An alliance is a pool of apps that offer their actions to agents. Join one, enter its
          check-in code, and give the builder prompt to the agent that is writing your app.
        </p>
      </div>
      <Loaded query={query} what="the alliances">
        {(alliances) => (
          <>
            <Section title="Choose one" aside={isOwner && <NewAllianceButton />}>
              {alliances.length === 0 && <Empty>This Hall has no alliances.</Empty>}
              <div className="grid grid-cols-1 gap-4 md:grid-cols-2">
                {alliances.map((alliance) => (
                  <AllianceCard
                    key={alliance.id}
                    alliance={alliance}
                    isJoined={alliance.id === joinedId}
                  />
                ))}
              </div>
            </Section>
            <CheckIn />
            <Pool key={joinedId} alliances={alliances} joinedId={joinedId} />
          </>
        )}
      </Loaded>
    </div>
  );
}
