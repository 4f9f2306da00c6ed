"use client";

import type { ReactNode } from "react";
import { isRefusal } from "@/components/data/client";
import { usePlace } from "@/components/hooks/use-place";
import { useSession } from "@/components/hooks/use-session";
import { DeadEnd } from "@/components/shell/dead-end";
import { PageTitle } from "@/components/shell/page-title";
import { Loaded } from "@/components/ui/loaded";
import { Ago } from "@/components/ui/time";
import { topicOf } from "./describe-session";
import { OfferGrid } from "./offer-grid";
import { QualityCard } from "./quality/quality-card";
import { RoundList } from "./round-list";
import { SeatList } from "./seat-list";

export function SessionPage(): ReactNode {
  const { room, sessionId } = usePlace();
  const query = useSession(room, sessionId);

  if (isRefusal(query.error, 404)) {
    return <DeadEnd title="No such session">This room has no session “{sessionId}”.</DeadEnd>;
  }

  return (
    <Loaded query={query} what="the session">
      {(session) => (
        <div className="grid grid-cols-1 gap-9">
          <PageTitle>{topicOf(session)}</PageTitle>
          <div>
            <p className="mb-1 text-xs text-faint">
              Session <span className="font-mono">{session.short_id}</span> · opened{" "}
              <Ago time={session.created_at} />
            </p>
            <h1 className="display mb-6 text-4xl sm:text-5xl">{topicOf(session)}</h1>
            <QualityCard session={session} />
          </div>
          <SeatList session={session} />
          {session.rounds.length > 0 && (
            <div className="grid grid-cols-1 items-start gap-9 lg:grid-cols-2">
              <OfferGrid session={session} />
              <RoundList rounds={session.rounds} />
            </div>
          )}
        </div>
      )}
    </Loaded>
  );
}
