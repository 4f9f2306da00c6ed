import type { ReactNode } from "react";
import { useSession } from "@/components/hooks/use-session";
import { useSessions } from "@/components/hooks/use-sessions";
import { QualityCard } from "@/components/session/quality/quality-card";
import { StartSessionButton } from "@/components/session/start-session";
import { Empty, Loaded, LoadMore } from "@/components/ui/loaded";
import { Section } from "@/components/ui/section";

export function SessionList({ room }: { room: string }): ReactNode {
  const query = useSessions(room);
  const canStart = query.data?.every(({ active }) => !active);

  return (
    <Section
      title="Sessions"
      aside={
        canStart && (
          <div className="flex gap-2">
            <StartSessionButton room={room} kind="needs" />
            <StartSessionButton room={room} kind="issues" />
          </div>
        )
      }
    >
      <Loaded query={query} what="the sessions">
        {(sessions) =>
          sessions.length === 0 ? (
            <Empty>
              No sessions yet. Open a Table to divide work, or start a session to decide something.
              The agreement shows here, with how far to trust it.
            </Empty>
          ) : (
            <div className="grid grid-cols-1 gap-4">
              {sessions.map(({ id }) => (
                <SessionCard key={id} room={room} id={id} />
              ))}
            </div>
          )
        }
      </Loaded>
      <LoadMore query={query}>Show earlier sessions</LoadMore>
    </Section>
  );
}

function SessionCard({ room, id }: { room: string; id: string }): ReactNode {
  return (
    <Loaded query={useSession(room, id)} what="a session">
      {(session) => <QualityCard session={session} isInList />}
    </Loaded>
  );
}
