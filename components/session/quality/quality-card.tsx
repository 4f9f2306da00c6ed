import type { ReactNode } from "react";
import { useIsGuestIn } from "@/components/hooks/use-login";
import { SessionControls } from "@/components/session/controls/session-controls";
import { topicOf } from "@/components/session/describe-session";
import { JoinCommand } from "@/components/session/join-command";
import { memoryHref, sessionHref } from "@/components/ui/hrefs";
import { Link } from "@/components/ui/link";
import { keyOfFile } from "@/lib/modules/memory/contract";
import type { SessionDetail } from "@/lib/modules/sessions/contract";
import { Agreement } from "./agreement";
import { Anchor } from "./anchor";
import { ConfidencePlot } from "./confidence-plot";
import { Deferrals } from "./deferrals";
import { MetricList } from "./metric-list";
import { VerdictBand } from "./verdict-band";

interface Props {
  readonly session: SessionDetail;
  /** In a list it names its session, leads to it and has its controls. */
  readonly isInList?: boolean;
}

export function QualityCard({ session, isInList }: Props): ReactNode {
  const { parent_room_name: room, metrics, active } = session;
  const isGuest = useIsGuestIn(room);
  const topic = topicOf(session);

  return (
    <article aria-label={`Consensus quality: ${topic}`} className="card @container overflow-hidden">
      <VerdictBand session={session} />
      <div className="grid grid-cols-1 gap-x-10 gap-y-5 p-5 @3xl:auto-cols-fr @3xl:grid-flow-col @3xl:grid-cols-none @3xl:p-7">
        <div className="grid min-w-0 grid-cols-1 content-start gap-3">
          {isInList && (
            <h3 className="line-clamp-3 font-semibold">
              <Link href={sessionHref(room, session.short_id)} className="hover:underline">
                {topic}
              </Link>
            </h3>
          )}
          <Agreement session={session} />
          {isInList && session.stage === "join" && <JoinCommand room={room} />}
          <Deferrals session={session} />
        </div>
        {metrics && <MetricList metrics={metrics} verdict={active ? session.verdict : undefined} />}
        <ConfidencePlot session={session} />
      </div>
      <div className="grid gap-2.5 border-t border-line px-5 py-3 empty:hidden @3xl:px-7">
        {active && isInList && <SessionControls session={session} />}
        {(!active || isInList) && !isGuest && <Records session={session} isInList={isInList} />}
        {!active && !isGuest && <Anchor room={room} session={session.short_id} />}
      </div>
    </article>
  );
}

function Records({ session, isInList }: Props): ReactNode {
  const { parent_room_name: room, outcome } = session;
  const records = [
    { label: "Plan", key: outcome?.plan_file && keyOfFile(outcome.plan_file) },
    { label: "Decision", key: outcome?.decision_key },
    { label: "Episode", key: outcome?.episode_key },
  ];
  return (
    <p className="flex flex-wrap gap-x-5 text-sm leading-6">
      {records.map(
        ({ label, key }) =>
          key && (
            <Link key={label} href={memoryHref(room, key)} className="link">
              {label}
            </Link>
          ),
      )}
      {isInList && (
        <Link href={sessionHref(room, session.short_id)} className="link ml-auto">
          Open the Table
        </Link>
      )}
    </p>
  );
}
