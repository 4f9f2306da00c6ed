"use client";

import type { ReactNode } from "react";
import { isRefusal } from "@/components/data/client";
import { usePlace } from "@/components/hooks/use-place";
import { useSession } from "@/components/hooks/use-session";
import { useTable } from "@/components/hooks/use-table";
import { useTalk } from "@/components/hooks/use-talk";
import { DeadEnd } from "@/components/shell/dead-end";
import { PageTitle } from "@/components/shell/page-title";
import { NeedGrid } from "@/components/table/need-grid";
import type { Sitting } from "@/components/table/sitting";
import { Table } from "@/components/table/table";
import { Loaded } from "@/components/ui/loaded";
import { Ago } from "@/components/ui/time";
import type { SessionDetail } from "@/lib/modules/sessions/contract";
import { topicOf } from "./describe-session";
import { OfferGrid } from "./offer-grid";
import { OptionList } from "./option-list";
import { QualityCard } from "./quality/quality-card";
import { RoundList } from "./round-list";
import { SeatList } from "./seat-list";

export function SessionPage(): ReactNode {
  const { room, sessionId } = usePlace();
  const query = useSession(room, sessionId);

  if (isRefusal(query.error, 403)) {
    return <DeadEnd title="Not your Table">{query.error.message}</DeadEnd>;
  }
  if (isRefusal(query.error, 404)) {
    return <DeadEnd title="No such session">This room has no session “{sessionId}”.</DeadEnd>;
  }

  return (
    <Loaded query={query} what="the session">
      {(session) => <Session key={session.id} session={session} />}
    </Loaded>
  );
}

function Session({ session }: { session: SessionDetail }): ReactNode {
  const tableQuery = useTable(session.display_name);
  const talkQuery = useTalk(session.display_name);
  return (
    <>
      <PageTitle>{topicOf(session)}</PageTitle>
      <h1 className="sr-only">{topicOf(session)}</h1>
      <Loaded query={tableQuery} what="the Table">
        {(table) => (
          <Loaded query={talkQuery} what="the talk">
            {(talk) => (
              <div className="grid grid-cols-1 gap-10">
                <Table sitting={{ session, table, talk }} />
                <Record sitting={{ session, table, talk }} />
              </div>
            )}
          </Loaded>
        )}
      </Loaded>
      <p className="mt-6 text-xs text-faint">
        Session <span className="font-mono">{session.short_id}</span> · opened{" "}
        <Ago time={session.created_at} />
      </p>
    </>
  );
}

/** In full, what the board has room to show only in part. */
function Record({ sitting }: { sitting: Sitting }): ReactNode {
  const { session, table } = sitting;
  if (table.kind === "needs") {
    return (
      <>
        <NeedGrid sitting={sitting} />
        {session.outcome && <QualityCard session={session} />}
      </>
    );
  }
  return (
    <>
      <OptionList session={session} />
      <QualityCard session={session} />
      {session.rounds.length > 0 && (
        <div className="grid grid-cols-1 items-start gap-9 lg:grid-cols-2">
          <OfferGrid session={session} />
          <RoundList rounds={session.rounds} />
        </div>
      )}
      <SeatList session={session} />
    </>
  );
}
