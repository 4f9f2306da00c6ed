import clsx from "clsx";
import { type ReactNode, use } from "react";
import { ConnectionContext } from "@/components/data/data-provider";
import { ConflictNotice } from "@/components/branches/conflict-notice";
import { useFromNow } from "@/components/hooks/use-now";
import { useRoster } from "@/components/hooks/use-roster";
import { Link } from "@/components/ui/link";
import { Empty, Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { CollisionNotice } from "./collision-notice";
import { IdleAgents } from "./idle-agents";
import { PresenceChip } from "./presence-chip";
import { type VisibleRoster, visibleRoster } from "./visible-roster";

/** Beyond this many, chips and notices scroll, so that the rooms stay in sight. */
const CROWD = 12;
const MOST_CONFLICTS = 3;

export function PresenceStrip(): ReactNode {
  const query = useRoster();
  const isLost = use(ConnectionContext) === "lost";
  const now = useFromNow((time) => time);
  const roster = query.data && visibleRoster(query.data, query.dataUpdatedAt, now);

  return (
    <Section
      title="Working now"
      count={query.error || isLost ? undefined : roster?.presences.length}
      aside={
        <p className="text-xs text-faint">
          Only agents that have called the Hall lately appear here.{" "}
          <Link href="/branches" className="link">
            Branches
          </Link>
        </p>
      }
    >
      {isLost && !roster?.presences.length ? (
        <Empty>The Hall cannot be reached, so it is not known who is working.</Empty>
      ) : query.error ? (
        <Notice role="alert">Presence could not be read. {query.error.message}</Notice>
      ) : (
        <Loaded query={{ ...query, data: roster }} what="presence">
          {(loaded) => <Team {...loaded} />}
        </Loaded>
      )}
      <IdleAgents />
    </Section>
  );
}

function Team({ presences, collisions, conflicts, now }: VisibleRoster): ReactNode {
  const colliding = new Set([...conflicts, ...collisions].flatMap(({ agent_ids }) => agent_ids));
  const rank = (id: string): number => (colliding.has(id) ? 0 : 1);
  const ordered = presences.toSorted(
    ({ agent_id: a }, { agent_id: b }) =>
      rank(a) - rank(b) || a.localeCompare(b, "en", { numeric: true }),
  );
  const scrolls = presences.length + collisions.length + conflicts.length > CROWD;

  return (
    <div
      {...(scrolls && { role: "group", "aria-label": "Agents", tabIndex: 0 })}
      className={scrolls ? "relative max-h-[23rem] overflow-y-auto rounded-xl pr-1" : undefined}
    >
      <div aria-live="polite">
        {collisions.map((collision) => (
          <CollisionNotice
            key={JSON.stringify(collision)}
            collision={collision}
            presences={presences}
          />
        ))}
      </div>
      {/* Outside the live region, since their ages would be read out every second. */}
      {conflicts.slice(0, MOST_CONFLICTS).map((conflict) => (
        <ConflictNotice key={conflict.id} conflict={conflict} now={now} />
      ))}
      {conflicts.length > MOST_CONFLICTS && (
        <p className="mb-2.5 text-sm">
          <Link href="/branches" className="link">
            All {conflicts.length} conflicts
          </Link>
        </p>
      )}
      {presences.length === 0 ? (
        <Empty>No agents visible right now.</Empty>
      ) : (
        <ul
          className={clsx(
            "grid gap-2.5",
            presences.length > 2
              ? "grid-cols-[repeat(auto-fit,minmax(15rem,1fr))]"
              : "grid-cols-1 sm:grid-cols-2 lg:grid-cols-3",
          )}
        >
          {ordered.map((presence) => (
            <PresenceChip
              key={`${presence.agent_id} ${presence.root}`}
              presence={presence}
              now={now}
              isColliding={colliding.has(presence.agent_id)}
            />
          ))}
        </ul>
      )}
    </div>
  );
}
